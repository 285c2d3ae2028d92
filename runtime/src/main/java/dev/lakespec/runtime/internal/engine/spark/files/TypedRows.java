package dev.lakespec.runtime.internal.engine.spark.files;

import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** The rows of a Parquet, Avro or ORC file, matched to the columns by the file's own schema. */
final class TypedRows implements RowReader {
  private final DataFile file;
  private final FileShape shape;
  private final Stored.File content;
  private final List<StoredType.Field> stored;
  private final TypedValues values;

  /** For each column of the file, the position of the matching listed column, or -1. */
  private final int[] columns;

  private final boolean[] isPartition;
  private final List<String> missing;
  private long number;

  TypedRows(DataFile file, Configuration settings, Consumer<Closeable> opened) throws IOException {
    this(file, open(file, settings, opened));
  }

  TypedRows(DataFile file, Stored.File content) {
    this.file = file;
    this.shape = file.shape();
    this.values = new TypedValues(file);
    this.content = content;
    this.stored = content.columns();
    this.columns = stored.stream().mapToInt(field -> shape.positionOf(field.name())).toArray();
    this.isPartition = new boolean[columns.length];
    for (int at = 0; at < columns.length; at++) {
      int column = columns[at];
      isPartition[at] = column >= 0 && shape.isPartition(column);
      if (column >= 0 && Arrays.stream(columns, 0, at).anyMatch(earlier -> earlier == column)) {
        throw file.fault(
            0,
            "it has `" + shape.nameOf(column) + "` twice, when letter case is ignored",
            "have it written with another name for one of the two");
      }
    }
    this.missing =
        IntStream.of(shape.inFiles())
            .filter(listed -> IntStream.of(columns).noneMatch(column -> column == listed))
            .mapToObj(shape::nameOf)
            .toList();
  }

  static Stored.File open(DataFile file, Configuration settings, Consumer<Closeable> opened)
      throws IOException {
    try {
      return switch (file.shape().format()) {
        case "avro" -> new AvroFile(file, settings, opened);
        case "orc" -> new OrcFile(file, settings, opened);
        default -> {
          ParquetFile parquet = new ParquetFile(file, settings);
          opened.accept(parquet);
          yield parquet;
        }
      };
    } catch (LakeFailure refused) {
      throw refused;
    } catch (IOException | RuntimeException failure) {
      Packing.refuseIfOtherKind(file, settings);
      throw file.unreadable(failure);
    }
  }

  @Override
  public boolean next(@Nullable Object[] row, Misfits misfits) throws IOException {
    Stored.Struct found;
    try {
      found = content.next();
    } catch (LakeFailure refused) {
      throw refused;
    } catch (RuntimeException damaged) {
      throw file.unreadable(damaged);
    }
    if (found == null) {
      return false;
    }
    number++;
    misfits.missing(0, missing, "it");
    for (int at = 0; at < columns.length; at++) {
      Object value = found.values().get(at);
      int column = columns[at];
      if (column < 0) {
        if (!shape.isOn("allowExtraColumns")) {
          misfits.unlisted(0, stored.get(at).name(), StoredJson.of(value));
        }
      } else if (value != null) {
        String name = shape.nameOf(column);
        Object converted =
            values.convert(
                value,
                shape.typeOf(column),
                name,
                new Cell(name, stored.get(at).type(), value, misfits));
        if (isPartition[at]) {
          RowReader.checkAgainstFolder(converted, row[column], number, name, misfits);
        } else {
          row[column] = converted;
        }
      }
    }
    return true;
  }

  /** One value of the current row. It reports the parts of the value that do not fit. */
  private final class Cell implements TypedValues.Listener {
    private final String column;
    private final StoredType type;
    private final Object whole;
    private final Misfits misfits;

    Cell(String column, StoredType type, Object whole, Misfits misfits) {
      this.column = column;
      this.type = type;
      this.whole = whole;
      this.misfits = misfits;
    }

    @Override
    public void wrongType(String path, Object value, DataType listed) {
      misfits.value(
          number,
          path,
          StoredJson.of(value),
          DataFile.quoted(StoredJson.text(value))
              + " in `"
              + path
              + "` is no "
              + listed.sql()
              + (file.record() == null ? "; in this file, `" : "; in the schema, `")
              + column
              + "` is "
              + Display.shortened(type.name(), 300),
          this::suggestType);
    }

    /**
     * Returns a hint that suggests a type which holds the value: the closest Spark type, or else
     * STRING, or else BINARY.
     */
    private String suggestType() {
      DataType fitting =
          Stream.of(type.closest(), DataTypes.StringType)
              .filter(candidate -> values.exactly(whole, candidate) != null)
              .findFirst()
              .orElse(DataTypes.BinaryType);
      return "list `"
          + column
          + "` as "
          + fitting.sql()
          + (fitting.equals(DataTypes.StringType) ? " and convert it with CONFORM" : "");
    }

    @Override
    public void unlisted(String path, Object value) {
      misfits.unlisted(number, path, StoredJson.of(value));
    }
  }
}
