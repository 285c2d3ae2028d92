package dev.lakespec.runtime.internal.engine.spark.files;

import java.io.IOException;
import java.util.BitSet;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a Parquet file has exactly the listed columns and types. All its values then fit,
 * and Spark's own, faster reader may read it. As a UDF, this class maps the path of such a file to
 * a row of {@link FileShape#rowSchema} in which only the partition columns are set.
 */
public final class MatchingParquet implements UDF1<String, Row> {
  private static final long serialVersionUID = 1;

  /**
   * Maps a stored type to a listed type that is also accepted. Writers often differ in these ways,
   * and Spark's reader converts them without loss.
   */
  private static final Map<DataType, DataType> WIDER =
      Map.of(
          DataTypes.IntegerType, DataTypes.LongType,
          DataTypes.FloatType, DataTypes.DoubleType,
          DataTypes.TimestampNTZType, DataTypes.TimestampType);

  private final FileShape shape;
  private final SerializableConfiguration settings;

  /**
   * The result for the last file. The UDF is called for every row, and rows arrive file by file.
   */
  private transient Map.@Nullable Entry<String, Row> last;

  public MatchingParquet(FileShape shape, SerializableConfiguration settings) {
    this.shape = shape;
    this.settings = settings;
  }

  /** {@code uri} is spelled as in {@code _metadata.file_path}. */
  public boolean matches(String uri) {
    try (ParquetFile parquet = new ParquetFile(DataFile.of(shape, uri), settings.value())) {
      BitSet found = new BitSet();
      for (StoredType.Field field : parquet.columns()) {
        int column = shape.positionOf(field.name());
        if (column < 0
            || shape.isPartition(column)
            || found.get(column)
            || !isSame(field.type(), shape.typeOf(column))) {
          return false;
        }
        found.set(column);
      }
      return found.cardinality() == shape.inFiles().length || shape.isOn("allowMissingColumns");
    } catch (IOException | RuntimeException unreadable) {
      // Lakespec's own reader will say what is wrong with the file.
      return false;
    }
  }

  private static boolean isSame(StoredType stored, DataType listed) {
    return stored.isSparks()
        && (stored.closest().catalogString().equalsIgnoreCase(listed.catalogString())
            || listed.equals(WIDER.get(stored.closest())));
  }

  @Override
  public Row call(String uri) {
    Map.Entry<String, Row> known = last;
    if (known == null || !known.getKey().equals(uri)) {
      DataFile file = DataFile.of(shape, uri);
      if (!matches(uri)) {
        throw file.fault(
            0,
            "it arrived or changed while the load was starting, with other types than the rest",
            "run again");
      }
      known = Map.entry(uri, RowFactory.create(Partitions.rowOf(file)));
      last = known;
    }
    return known.getValue();
  }
}
