package dev.lakespec.runtime.internal.engine.spark.stream;

import dev.lakespec.program.catalog.FlowMemory;
import dev.lakespec.program.files.FileCopy;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.Rows;
import dev.lakespec.runtime.engine.Batch;
import dev.lakespec.runtime.engine.Loader;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.engine.Sources;
import dev.lakespec.runtime.internal.engine.spark.filesets.FileCopier;
import dev.lakespec.runtime.internal.engine.spark.filesets.Views;
import dev.lakespec.runtime.internal.engine.spark.recompute.Recompute;
import dev.lakespec.runtime.internal.engine.spark.session.ReadAhead;
import dev.lakespec.runtime.internal.engine.spark.session.SparkErrors;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import dev.lakespec.runtime.internal.engine.spark.session.TableLog;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Runs loads on any Spark session that has Delta. This class and everything that it uses call only
 * Spark's public API, so that it runs on Databricks too.
 */
public class SessionLoader implements Loader, Sources {
  /**
   * The session settings under which queries mean what the compiler assumed when it checked them.
   */
  public static final Map<String, String> SETTINGS =
      Map.of(
          "spark.sql.session.timeZone",
          "UTC",
          "spark.sql.ansi.enabled",
          "true",
          "spark.sql.analyzer.maxIterations",
          String.valueOf(5 * Job.DEEPEST_NESTING),
          "spark.sql.variable.substitute",
          "false",
          // A plan that is logged must not show a connection's secrets.
          "spark.sql.redaction.options.regex",
          "(?i)url|^kafka\\.",
          "spark.sql.datetime.java8API.enabled",
          "true",
          // With that setting, Delta's shortcut for min and max fails on a column of dates.
          "spark.databricks.delta.optimizeMetadataQuery.enabled",
          "false");

  protected final SparkStatements spark;

  public SessionLoader(SparkStatements spark) {
    this.spark = spark;
  }

  /** The facts about tables that are needed to validate a checkpoint. */
  public interface Tables {
    TableLog logOf(ObjectName table);

    /** Begins to read the logs of tables that are about to be read or written. */
    default ReadAhead readAhead(List<ObjectName> needed) {
      return ReadAhead.NONE;
    }

    /** The {@link Tuning} for writing one batch of an entity. */
    default Map<String, String> tuningFor(Dataset<Row> batch, Flow flow) {
      return Map.of();
    }

    /** False only if the table is known to be empty without reading its rows. */
    default boolean mayHaveRows(ObjectName table) {
      return true;
    }

    /** True only if it is known that a stream has read the table to its last commit. */
    default boolean isReadToItsEnd(Path checkpoint, ObjectName source) throws IOException {
      return false;
    }

    /**
     * Advances a sink past the commits of {@code lakespec restore}. Returns false if rows that it
     * has not sent come before them.
     */
    default boolean passRestores(Path checkpoint, ObjectName source) throws IOException {
      return true;
    }

    /** Whether a full refresh has replaced the source's rows since the stream last read it. */
    default boolean wasRefreshed(Path checkpoint, ObjectName source) throws IOException {
      return false;
    }

    /**
     * Advances a stream past the schema changes of its source. Returns why the stream cannot
     * continue, if a reason is known.
     *
     * @param readsFeed whether the stream reads the source's change feed
     * @param edited whether the stream's query has changed since its last run
     */
    default Optional<String> prepareSource(
        Path checkpoint, ObjectName source, boolean readsFeed, boolean edited) throws IOException {
      return Optional.empty();
    }
  }

  protected Tables tables() {
    return table -> new TableLog.Described(spark, table.sql());
  }

  @Override
  public final void loadWhole(Flow flow, Consumer<Batch> batch, Notices notices) {
    SparkErrors.run(() -> new Recompute(spark, flow, batch, notices).whole());
  }

  @Override
  public final void loadChanges(
      Flow flow, boolean fromStart, Consumer<Batch> batch, Notices notices) {
    SparkErrors.run(
        () ->
            new Recompute(spark, flow, batch, notices)
                .asNeeded(fromStart, tables()::logOf, tables()::readAhead));
  }

  @Override
  public final long loadStream(
      Flow flow, boolean fromStart, Consumer<Batch> eachBatch, Notices notices) {
    return SparkErrors.guard(
        () -> {
          Tables tables = tables();
          // The checkpoints of several queries are all discarded before the first of them runs.
          boolean discards = fromStart && flow.inflows() == null;
          long late = 0;
          for (Inflow query :
              new StartedFlows(spark, flow, tables)
                  .prepare(fromStart, () -> FlowMemory.in(propertiesOf(flow.mainObject())))) {
            if (query.once()) {
              new WholeBatches(
                      spark,
                      flow,
                      query,
                      new Checkpoint(spark, flow, query, tables),
                      eachBatch,
                      notices)
                  .once();
            } else if (query.load().snapshots() != null) {
              new SnapshotLoad(spark, flow, query, tables, eachBatch, notices).run(discards);
            } else {
              late +=
                  new SparkLoad(spark, flow, query, tables, eachBatch, notices).stream(discards);
            }
          }
          return late;
        });
  }

  @Override
  public final void requireRefreshable(Flow flow) {
    for (Inflow query : flow.queries()) {
      if (!query.load().topicReads().isEmpty()) {
        SparkErrors.run(() -> new Checkpoint(spark, flow, query, tables()).requireRefreshable());
      }
    }
  }

  @Override
  public final void holdBack(Flow sink, String query) {
    SparkErrors.run(
        () ->
            new SparkLoad(
                    spark, sink, sink.queries().get(0), tables(), batch -> {}, Notices.IGNORED)
                .holdBack(query));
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
  public final Runnable open(List<FileSource> files, Notices notices) {
    Views views = new Views(spark);
    SparkErrors.run(() -> views.addFiles(files, notices));
    return views::close;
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
  public final Optional<Sources> sources() {
    return Optional.of(this);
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
