package dev.lakespec.runtime.internal.engine.spark.filesets;

import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.internal.engine.spark.files.FileWarnings;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Temporary views in a Spark session, which are dropped when this object is closed. */
public final class Views implements AutoCloseable {
  private final SparkStatements spark;
  private final List<String> names = new ArrayList<>();
  private final List<JavaRDD<?>> kept = new ArrayList<>();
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
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.session().sparkContext());
    // Spark's public API does not return the RDD behind a local checkpoint. Find it as the new
    // entry among the persistent RDDs, so that close() can free it.
    synchronized (Views.class) {
      Set<Integer> before = Set.copyOf(context.getPersistentRDDs().keySet());
      add(view, rows.localCheckpoint(false));
      context
          .getPersistentRDDs()
          .forEach(
              (id, stored) -> {
                if (!before.contains(id) && stored.name() == null) {
                  kept.add(stored);
                }
              });
    }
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
