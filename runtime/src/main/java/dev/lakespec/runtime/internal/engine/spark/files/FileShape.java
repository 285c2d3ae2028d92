package dev.lakespec.runtime.internal.engine.spark.files;

import dev.lakespec.program.files.FileSource;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What a file set expects of its files.
 *
 * @param folder the files' folder, as the path of a URI
 * @param shownAs that folder as messages show it
 * @param rescues whether values that do not fit go to {@code _rescued_data} instead of failing the
 *     load
 */
public record FileShape(
    String folder,
    String shownAs,
    String format,
    StructType columns,
    List<String> partitions,
    @Nullable String pattern,
    Map<String, String> options,
    boolean rescues)
    implements Serializable {

  /** Whether the format is self-describing: each file stores its own columns and types. */
  public boolean isTyped() {
    return format.matches("parquet|avro|orc");
  }

  /** The positions of the columns that the files themselves hold. */
  int[] inFiles() {
    return IntStream.range(0, columns.size()).filter(at -> !isPartition(at)).toArray();
  }

  boolean isPartition(int column) {
    return partitions.stream().anyMatch(nameOf(column)::equalsIgnoreCase);
  }

  /** The position of the column with this name in any letter case, or -1. */
  int positionOf(String name) {
    return IntStream.range(0, columns.size())
        .filter(at -> nameOf(at).equalsIgnoreCase(name))
        .findFirst()
        .orElse(-1);
  }

  /** Whether a column of a file need not be read. */
  boolean passesOver(String name) {
    return isOn("allowExtraColumns") && positionOf(name) < 0;
  }

  /**
   * Returns a shape with no options, which never fails on a value. It is for values to which the
   * file set's options do not apply, and whose errors the caller reports.
   */
  FileShape plain() {
    return new FileShape(folder, shownAs, format, columns, List.of(), null, Map.of(), true);
  }

  String nameOf(int column) {
    return columns.fields()[column].name();
  }

  DataType typeOf(int column) {
    return columns.fields()[column].dataType();
  }

  String option(String name, String otherwise) {
    return options.getOrDefault(name, otherwise);
  }

  boolean isOn(String option) {
    return Boolean.parseBoolean(options.get(option));
  }

  /** The columns that the files themselves hold. */
  public StructType fileSchema() {
    return new StructType(
        Arrays.stream(inFiles()).mapToObj(at -> columns.fields()[at]).toArray(StructField[]::new));
  }

  /** The columns, and {@code _rescued_data}. */
  public StructType rowSchema() {
    return columns.add(FileSource.RESCUED_DATA, DataTypes.StringType);
  }

  /** Whether Spark ignores a file or folder with this name. */
  public static boolean isHidden(String name) {
    return name.matches("(?s)\\..*|_[^=]*|.*\\._COPYING_");
  }
}
