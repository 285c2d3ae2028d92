package dev.lakespec.runtime.internal.engine.spark.recompute;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Increment;
import dev.lakespec.program.load.Inputs;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.runtime.engine.Batch;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.internal.engine.spark.filesets.MissingFilesGuard;
import dev.lakespec.runtime.internal.engine.spark.filesets.Views;
import dev.lakespec.runtime.internal.engine.spark.session.HistoryEntry;
import dev.lakespec.runtime.internal.engine.spark.session.ReadAhead;
import dev.lakespec.runtime.internal.engine.spark.session.SessionSettings;
import dev.lakespec.runtime.internal.engine.spark.session.SparkErrors;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import dev.lakespec.runtime.internal.engine.spark.session.TableLog;
import dev.lakespec.runtime.internal.engine.spark.session.Tuning;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Runs the load of a recomputed entity. */
public final class Recompute {
  private final SparkStatements spark;
  private final Flow flow;
  private final LoadScript script;
  private final Consumer<Batch> eachBatch;
  private final Notices notices;

  public Recompute(SparkStatements spark, Flow flow, Consumer<Batch> eachBatch, Notices notices) {
    this.spark = spark;
    this.flow = flow;
    this.script = requireNonNull(flow.load());
    this.eachBatch = eachBatch;
    this.notices = notices;
  }

  /** Replaces all rows, and records nothing about the inputs. */
  public void whole() throws IOException {
    try (Views views = new Views(spark)) {
      views.addFiles(script.files(), notices);
      if (script.batch() != null) {
        Dataset<Row> rows = spark.frame(script.batch());
        try (SessionSettings tuned =
            new SessionSettings(spark.session(), Tuning.forColumnsOf(rows))) {
          views.keep(LoadScript.BATCH, rows);
        }
      }
      MissingFilesGuard.check(spark, flow);
      eachBatch.accept(new HeldBatch(spark, views, null));
    }
  }

  /**
   * Replaces the rows that may be out of date or, if {@code fromStart}, all rows. The inputs'
   * versions are noted before their rows are read, so a commit that others make meanwhile counts as
   * a change in the next run too.
   */
  public void asNeeded(
      boolean fromStart,
      Function<ObjectName, TableLog> logs,
      Function<List<ObjectName>, ReadAhead> ahead)
      throws IOException {
    Inputs inputs = requireNonNull(script.inputs());
    Map<String, TableLog> read = new LinkedHashMap<>();
    inputs.tables().forEach(table -> read.put(table.sql(), logs.apply(table)));
    for (String external : inputs.externals()) {
      read.put(external, new TableLog.Described(spark, external));
      try {
        SparkErrors.guard(requireNonNull(read.get(external))::version);
      } catch (LakeFailure notDelta) {
        explain(spark.shown(external) + " has no Delta history");
        whole();
        return;
      }
    }
    Stamp now = Stamp.now(script, read, spark);
    Map<ObjectName, TableLog> own = new LinkedHashMap<>();
    flow.stored().forEach(table -> own.put(table, logs.apply(table)));
    Increment increment = inputs.increment();
    Staleness staleness =
        fromStart
            ? new Staleness.Whole("a full refresh was asked for")
            : Staleness.of(
                own,
                now,
                read,
                increment == null
                    ? Set.of()
                    : increment.feeds().stream().map(Increment.Feed::table).collect(toSet()));
    // By default, Delta makes no commit for a write that changes no file.
    try (SessionSettings labelled =
        new SessionSettings(
            spark.session(),
            Map.of(
                HistoryEntry.LABEL_SETTING,
                now.label(),
                "spark.databricks.delta.skipRecordingEmptyCommits",
                "false"))) {
      if (staleness instanceof Staleness.Whole whole) {
        explain(whole.reason());
        // The load itself begins with its first input, so this begins with the last.
        List<ObjectName> needed = new ArrayList<>(inputs.tables());
        Collections.reverse(needed);
        needed.addAll(flow.stored());
        try (ReadAhead states = ahead.apply(needed)) {
          whole();
        }
      } else if (staleness instanceof Staleness.Since since && !since.versions().isEmpty()) {
        if (!inPart(requireNonNull(increment), since.versions(), now)) {
          whole();
        }
      } else {
        notices.note(Notices.LEFT_ALONE);
      }
    }
  }

  private void explain(String reason) {
    if (requireNonNull(script.inputs()).increment() != null) {
      notices.note("recomputed whole, since " + reason);
    }
  }

  /** Returns false, having written nothing, if the changes cannot be read. */
  private boolean inPart(Increment increment, Map<String, Long> since, Stamp now)
      throws IOException {
    try (Views views = new Views(spark)) {
      views.addFiles(script.files(), notices);
      ChangedValues changed;
      try {
        changed =
            SparkErrors.guard(
                () -> new ChangedValues(changedValues(increment, since, now, views), views));
        SparkErrors.run(
            () -> views.keep(LoadScript.BATCH, changed.filter(spark.frame(script.rows()))));
        SparkErrors.run(() -> spark.session().table(LoadScript.BATCH).count());
      } catch (LakeFailure unreadable) {
        // The feed may be off or vacuumed, or an expression may fail on a row that the query would
        // have left out.
        explain(
            "the changes of "
                + String.join(", ", since.keySet())
                + " cannot be followed: "
                + unreadable.hiding(List.of()).getMessage());
        return false;
      }
      eachBatch.accept(new HeldBatch(spark, views, changed));
      notices.note("recomputed only the rows of " + changed);
      return true;
    }
  }

  private Dataset<Row> changedValues(
      Increment increment, Map<String, Long> since, Stamp now, Views views) {
    List<Dataset<Row>> values = new ArrayList<>();
    for (Increment.Feed feed : increment.feeds()) {
      if (since.containsKey(feed.table())) {
        views.add(
            Increment.CHANGES,
            spark.frame(
                "SELECT * FROM table_changes("
                    + Quote.path(feed.table())
                    + ", "
                    + since.get(feed.table())
                    + ", "
                    + requireNonNull(now.tables().get(feed.table())).version()
                    + ")"));
        values.add(spark.frame(feed.values()));
      }
    }
    return values.stream().reduce(Dataset::union).orElseThrow().distinct();
  }

  /** {@code changed} is null unless the batch has only the rows of changed values. */
  private record HeldBatch(SparkStatements spark, Views views, @Nullable ChangedValues changed)
      implements Batch {
    @Override
    public Rows execute(String sql) {
      return spark.execute(
          changed == null ? sql : sql.replace(Increment.BOUNDS, changed.bounds("target.")));
    }

    @Override
    public void hold(String view, String sql) {
      views.keep(view, spark.frame(sql));
    }

    @Override
    public boolean isPartial() {
      return changed != null;
    }
  }
}
