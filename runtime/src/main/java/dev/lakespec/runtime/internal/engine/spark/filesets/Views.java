package dev.lakespec.runtime.internal.engine.spark.filesets;

import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.internal.engine.spark.files.FileWarnings;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Temporary views in a Spark session, which are dropped when this object is closed. */
public final class Views implements AutoCloseable {
  private final SparkStatements spark;
  private final List<String> names = new ArrayList<>();
  private final List<RDD<?>> kept = new ArrayList<>();
  private final List<FileWarnings> warnings = new ArrayList<>();

  public Views(SparkStatements spark) {
    this.spark = spark;
  }

  public void addFiles(List<FileSource> sets, Notices notices) throws IOException {
    for (FileSource files : sets) {
      FileWarnings found =
          new FileWarnings(
              files.entity(), spark.session().sparkContext().collectionAccumulator(), notices);
      warnings.add(found);
      add(files.view(), FileFrames.read(files, spark, notices, found.collected()));
    }
  }

  /**
   * Adds a view whose rows are evaluated only once. Every statement then sees the same rows, so the
   * counts of good, quarantined and dropped rows add up.
   */
  public void keep(String view, Dataset<Row> rows) {
    Dataset<Row> stored = spark.checkpoint().apply(rows);
    add(view, stored);
    // Spark's public API does not return the RDD behind a local checkpoint, which close() must
    // free.
    RDD<?> behind = stored.select().rdd();
    while (!behind.getStorageLevel().isValid() && behind.dependencies().nonEmpty()) {
      behind = behind.dependencies().head().rdd();
    }
    kept.add(behind);
  }

  public void add(String view, Dataset<Row> rows) {
    rows.createOrReplaceTempView(Quote.name(view));
    names.add(view);
  }

  @Override
  public void close() {
    warnings.forEach(FileWarnings::report);
    names.forEach(spark.session().catalog()::dropTempView);
    kept.forEach(rows -> rows.unpersist(false));
  }
}
