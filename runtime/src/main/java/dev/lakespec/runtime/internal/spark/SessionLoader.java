package dev.lakespec.runtime.internal.spark;

import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.diagnostic.Limits;
import dev.lakespec.compiler.internal.flow.BoundQuery;
import dev.lakespec.compiler.internal.flow.FileCopy;
import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.runtime.internal.engine.Batch;
import dev.lakespec.runtime.internal.engine.Loader;
import dev.lakespec.runtime.internal.engine.Notices;
import dev.lakespec.runtime.internal.engine.Rows;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/**
 * Loads on any Spark session with Delta. It and all that it uses keep to Spark's public API, so
 * that it runs on Databricks too.
 */
public class SessionLoader implements Loader {
  /** What queries need of a session, to mean what they were checked to mean. */
  public static final Map<String, String> SETTINGS =
      Map.of(
          "spark.sql.session.timeZone", "UTC",
          "spark.sql.ansi.enabled", "true",
          "spark.sql.analyzer.maxIterations", String.valueOf(5 * Limits.NESTING),
          "spark.sql.variable.substitute", "false",
          "spark.sql.datetime.java8API.enabled", "true");

  final SparkStatements spark;

  public SessionLoader(SparkSession session, String projectFolder) {
    this.spark = new SparkStatements(session, projectFolder);
  }

  /** What a checkpoint must know of tables. */
  interface Tables {
    /** It changes when the table is dropped and made again. */
    String idOf(ObjectName table);

    /** The commits from a version on, as far as the log still has them. */
    List<HistoryEntry> historyOf(ObjectName table, long version);

    /** False only if that is known without reading the table. */
    default boolean mayHaveRows(ObjectName table) {
      return true;
    }

    /** True only if it is known that a stream has read the table to its last commit. */
    default boolean isReadToItsEnd(Path checkpoint, ObjectName source) throws IOException {
      return false;
    }

    /**
     * Moves a stream past its source's changes of shape. Returns why the stream cannot go on, if
     * that is known.
     *
     * @param mayStartFeed whether it reads the change feed, and perhaps did not in its last run
     */
    default Optional<String> prepareSource(Path checkpoint, ObjectName source, boolean mayStartFeed)
        throws IOException {
      return Optional.empty();
    }
  }

  Tables tables() {
    return new Tables() {
      @Override
      public String idOf(ObjectName table) {
        return spark.frame("DESCRIBE DETAIL " + table.sql()).select("id").first().getString(0);
      }

      @Override
      public List<HistoryEntry> historyOf(ObjectName table, long version) {
        return spark
            .frame("DESCRIBE HISTORY " + table.sql())
            .where("version >= " + version)
            .selectExpr("version", "operation", "coalesce(userMetadata, '')", "operationParameters")
            .collectAsList()
            .stream()
            .map(
                row ->
                    new HistoryEntry(
                        row.getLong(0),
                        String.valueOf(row.getString(1)),
                        row.getString(2),
                        row.isNullAt(3) ? Map.of() : row.getJavaMap(3)))
            .toList();
      }
    };
  }

  @Override
  public final long load(Flow flow, boolean fromStart, Consumer<Batch> eachBatch, Notices notices) {
    return SparkErrors.guard(
        () -> new SparkLoad(spark, flow, eachBatch, notices).run(fromStart, tables()));
  }

  @Override
  public final Rows query(BoundQuery query, Notices notices) {
    return SparkErrors.guard(
        () -> {
          try (Views views = new Views(spark)) {
            views.addFiles(query.files(), notices);
            return execute(query.sql());
          }
        });
  }

  @Override
  public final int copy(FileCopy copy, Notices notices) {
    return SparkErrors.guard(() -> new FileCopier(spark, copy, notices).run());
  }

  @Override
  public Map<String, String> propertiesOf(ObjectName table) {
    return SparkErrors.guard(() -> spark.session().catalog().tableExists(table.sql()))
        ? execute("SHOW TBLPROPERTIES " + table.sql()).pairs()
        : Map.of();
  }

  @Override
  public final boolean readsFiles() {
    return true;
  }

  @Override
  public final void stream(String sql, Sink sink) {
    spark.stream(sql, sink);
  }

  @Override
  public final Rows execute(String sql) {
    return spark.execute(sql);
  }
}
