package dev.lakespec.runtime.internal.spark;

import dev.lakespec.compiler.internal.flow.FileSource;
import dev.lakespec.compiler.internal.text.Lists;
import dev.lakespec.compiler.internal.text.Quote;
import dev.lakespec.runtime.internal.engine.Batch;
import dev.lakespec.runtime.internal.engine.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.LogicalRDD;

/** A session with temporary views, which end when this is closed. */
final class Views implements Batch, AutoCloseable {
  private final SparkStatements spark;
  private final List<String> names = new ArrayList<>();
  private final List<Dataset<Row>> kept = new ArrayList<>();

  Views(SparkStatements spark) {
    this.spark = spark;
  }

  void addFiles(List<FileSource> sets, Consumer<String> notes) throws IOException {
    for (FileSource files : sets) {
      add(files.view(), FileFrames.read(files, spark, notes));
    }
  }

  @Override
  public void keep(String view, String sql) {
    SparkErrors.run(() -> keep(view, spark.frame(sql)));
  }

  /** Every statement sees the same rows, so the good, quarantined and dropped ones add up. */
  void keep(String view, Dataset<Row> rows) {
    kept.add(rows.localCheckpoint(false));
    add(view, Lists.last(kept));
  }

  private void add(String view, Dataset<Row> rows) {
    rows.createOrReplaceTempView(Quote.name(view));
    names.add(view);
  }

  @Override
  public Rows execute(String sql) {
    return spark.execute(sql);
  }

  @Override
  public void close() {
    names.forEach(spark.session().catalog()::dropTempView);
    kept.forEach(rows -> ((LogicalRDD) rows.queryExecution().logical()).rdd().unpersist(false));
  }
}
