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
 * @param folder where they lie, as the path of a URI
 * @param shownAs that folder in a message
 * @param rescues whether what does not fit goes to {@code _rescued_data}, in place of failing the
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

  /** Whether each file says of itself which columns and types it has. */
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

  /** For reading a value that the options are not about, where the caller reports a misfit. */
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
}
