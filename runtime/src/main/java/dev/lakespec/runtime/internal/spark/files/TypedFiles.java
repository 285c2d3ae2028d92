package dev.lakespec.runtime.internal.spark.files;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.NullNode;
import dev.lakespec.compiler.internal.analysis.typing.SparkTypes;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.SqlType;
import dev.lakespec.compiler.internal.schema.Widening;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * Holds a Parquet, Avro or ORC file to the columns, which Spark's readers do not: they pass over a
 * column too many, and give NULL for one too few. For a file's path it gives a {@link
 * FileShape#rowSchema} with the partition columns and {@code _rescued_data}.
 */
public final class TypedFiles implements UDF1<String, Row> {
  private static final long serialVersionUID = 1;

  private final FileShape shape;
  private final SerializableConfiguration settings;

  /** It is asked once for each row, and rows come file by file. */
  private transient Map.@Nullable Entry<String, Row> last;

  public TypedFiles(FileShape shape, SerializableConfiguration settings) {
    this.shape = shape;
    this.settings = settings;
  }

  @Override
  public Row call(String uri) {
    Map.Entry<String, Row> known = last;
    if (known == null || !known.getKey().equals(uri)) {
      known = Map.entry(uri, describe(DataFile.of(shape, uri)));
      last = known;
    }
    return known.getValue();
  }

  private Row describe(DataFile file) {
    List<String> names;
    try {
      names = namesIn(file, settings.value());
    } catch (LakeFailure misfit) {
      throw misfit;
    } catch (IOException | RuntimeException failure) {
      throw file.unreadable(failure);
    }
    Misfits misfits = new Misfits(file);
    misfits.missing(
        0,
        Arrays.stream(shape.fileSchema().fieldNames())
            .filter(name -> names.stream().noneMatch(name::equalsIgnoreCase))
            .toList(),
        "it");
    names.stream()
        .filter(
            name -> Arrays.stream(shape.columns().fieldNames()).noneMatch(name::equalsIgnoreCase))
        .forEach(name -> misfits.unlisted(0, name, NullNode.getInstance()));
    @Nullable Object[] row = Partitions.rowOf(file);
    row[row.length - 1] = misfits.take();
    return RowFactory.create(row);
  }

  private List<String> namesIn(DataFile file, Configuration storage) throws IOException {
    if (shape.format().equals("parquet")) {
      try (ParquetFileReader reader =
          ParquetFileReader.open(HadoopInputFile.fromPath(file.path(), storage))) {
        return reader.getFileMetaData().getSchema().getFields().stream()
            .map(field -> field.getName())
            .toList();
      }
    }
    if (shape.format().equals("orc")) {
      try (org.apache.orc.Reader reader =
          OrcFile.createReader(file.path(), OrcFile.readerOptions(storage))) {
        requireLossless(file, reader.getSchema());
        return reader.getSchema().getFieldNames();
      }
    }
    try (InputStream bytes = file.open(storage);
        DataFileStream<Object> reader = new DataFileStream<>(bytes, new GenericDatumReader<>())) {
      return reader.getSchema().getFields().stream().map(field -> field.name()).toList();
    }
  }

  /** Of the three, ORC alone converts any type to any other, to NULL where it cannot. */
  private void requireLossless(DataFile file, TypeDescription schema) {
    List<Column> listed =
        Arrays.stream(shape.fileSchema().fields()).map(SparkTypes::fromSpark).toList();
    for (int at = 0; at < schema.getChildren().size(); at++) {
      TypeDescription stored = schema.getChildren().get(at);
      Column column = Column.find(listed, schema.getFieldNames().get(at)).orElse(null);
      if (column == null) {
        continue;
      }
      String spelled =
          requireNonNullElse(stored.getAttributeValue("spark.sql.catalyst.type"), stored.toString())
              .replace(" with local time zone", "");
      SqlType type = SparkTypes.fromSpark(DataType.fromDDL(spelled));
      if (!Widening.isLossless(type, column.type())) {
        throw file.fault(
            0,
            "its `" + column.name() + "` is " + type.bare().sql() + ", not " + column.type().sql(),
            "list the column with that type, and convert it with CONFORM");
      }
    }
  }
}
