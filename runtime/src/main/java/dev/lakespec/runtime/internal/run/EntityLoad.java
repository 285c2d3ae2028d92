package dev.lakespec.runtime.internal.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.load.Expectation;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.FullRefresh;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.text.Display;
import dev.lakespec.runtime.engine.Batch;
import dev.lakespec.runtime.engine.Loader;
import dev.lakespec.runtime.report.Outcome;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs one entity's statements on each of its batches, and adds up the counts. */
final class EntityLoad {
  /** Ends a stream before its next batch, as a crash there would, and is not reported. */
  private static final String STOPPED = "the run was asked to stop";

  private static final int ALL = 0;
  private static final int GOOD = 1;
  private static final int QUARANTINED = 2;
  private static final int EXPECTATIONS = 3;

  private final Flow flow;
  private final LoadScript script;
  private final @Nullable FullRefresh refresh;
  private final boolean mayLoseData;
  private final long[] rows = new long[EXPECTATIONS];
  private final Map<Expectation, Outcome.Count> expectations = new LinkedHashMap<>();
  private final Map<String, Long> repairs = new LinkedHashMap<>();
  private final NoticeList notices;
  private Rows sample = Rows.NONE;
  private boolean hadBatch;
  private Round round = Round.ONLY;

  EntityLoad(
      Flow flow,
      LoadScript script,
      @Nullable FullRefresh refresh,
      boolean mayLoseData,
      NoticeList notices) {
    this.notices = notices;
    this.mayLoseData = mayLoseData;
    this.flow = flow;
    this.script = script;
    this.refresh = refresh;
    flow.expectations().forEach(each -> expectations.put(each, new Outcome.Count(each, 0, 0, 0)));
  }

  /** How much of an entity a load replaces. */
  enum Scope {
    /** What is new or out of date. */
    CHANGES,
    /** All rows, as {@code --full-refresh} asks. */
    ALL,
    /**
     * All rows of a recomputed entity, in commits that keep the label of the erasure that makes
     * them.
     */
    ERASURE
  }

  Outcome on(Loader engine, Scope scope, Round during) {
    round = during;
    LakeFailure failure = null;
    long late = 0;
    try {
      if (refresh != null) {
        refresh.before().forEach(engine::execute);
      }
      if (script.inputs() != null && scope != Scope.ERASURE && engine.sources().isPresent()) {
        engine
            .sources()
            .orElseThrow()
            .loadChanges(flow, scope == Scope.ALL, this::runBatch, notices);
      } else if (script.checkpoint() == null) {
        if (script.inputs() != null
            && script.inputs().increment() != null
            && scope == Scope.CHANGES) {
          notices.note(
              "recomputed whole, since changes are followed by the runner, in the job, and not over JDBC");
        }
        engine.loadWhole(flow, this::runBatch, notices);
      } else {
        late =
            engine
                .sources()
                .orElseThrow()
                .loadStream(flow, refresh != null, this::runBatch, notices);
      }
      if (refresh != null) {
        if (!hadBatch) {
          refresh.withoutBatch().forEach(engine::execute);
        }
        refresh.after().forEach(engine::execute);
      }
    } catch (LakeFailure failed) {
      failure = failed.getMessage().equals(STOPPED) ? null : failed;
    }
    return outcome(late, failure);
  }

  /** What the batches so far add up to. */
  Outcome outcome(long late, @Nullable LakeFailure failure) {
    return new Outcome(
        flow,
        failure == null ? Outcome.Status.OK : Outcome.Status.FAILED,
        rows[GOOD],
        rows[QUARANTINED],
        rows[ALL] - rows[GOOD] - rows[QUARANTINED],
        late,
        List.copyOf(expectations.values()),
        Collections.unmodifiableMap(repairs),
        List.of(),
        sample,
        notices.notes(),
        notices.warnings(),
        failure);
  }

  private void runBatch(Batch batch) {
    if (round.isStopped() && !batch.isResumed()) {
      throw new LakeFailure(STOPPED, null);
    }
    List<BatchOperation> operations =
        refresh == null || hadBatch || refresh.firstBatch().isEmpty()
            ? flow.queries().stream()
                .filter(query -> query.name().equals(batch.inflow()))
                .findFirst()
                .orElseThrow()
                .load()
                .operations()
            : refresh.firstBatch();
    if (batch.isPartial()) {
      operations =
          requireNonNull(requireNonNull(script.inputs()).increment()).inPlaceOf(operations);
    }
    hadBatch = true;
    run(operations, batch);
  }

  void run(List<BatchOperation> operations, Batch batch) {
    BatchRun run = new BatchRun(batch);
    operations.forEach(operation -> operation.accept(run));
    Arrays.setAll(rows, at -> rows[at] + run.routed[at]);
    round.wrote(run.outcome());
  }

  /**
   * Carries out the operations of one batch. A batch that an earlier run began is finished under
   * that run's rules, so the guards and samples of the current spec are skipped for it.
   */
  private final class BatchRun implements BatchOperation.Visitor {
    private final Batch batch;
    private final long[] routed = new long[EXPECTATIONS];
    private List<Outcome.Count> counts = List.of();

    private Map<String, Long> repaired = Map.of();

    BatchRun(Batch batch) {
      this.batch = batch;
    }

    /** The counts of this batch alone. */
    Outcome outcome() {
      return new Outcome(
          flow,
          Outcome.Status.OK,
          routed[GOOD],
          routed[QUARANTINED],
          routed[ALL] - routed[GOOD] - routed[QUARANTINED],
          0,
          counts,
          repaired,
          List.of(),
          Rows.NONE,
          List.of(),
          List.of(),
          null);
    }

    @Override
    public void send(BatchOperation.Send send) {
      batch.send(send.sql(), send.to());
    }

    @Override
    public void count(BatchOperation.Count count) {
      Rows counted = batch.count(count.sql());
      List<JsonNode> row = counted.values().get(0);
      Arrays.setAll(routed, at -> row.get(at).asLong());
      counts =
          batch.isResumed()
              ? Counts.byName(flow.expectations(), counted)
              : Counts.of(flow.expectations(), row, EXPECTATIONS);
      // Add the expectations' counts here, so that they are reported even if the batch then fails.
      // The row totals are added only after the batch is written.
      counts.forEach(each -> expectations.merge(each.expectation(), each, Counts::sum));
      repaired = Counts.ofRepairs(counted);
      repaired.forEach((name, changed) -> repairs.merge(name, changed, Long::sum));
    }

    /**
     * Fails the batch if the counts show a violation of the guard's expectation. The guard's query
     * runs only then, to fetch example rows.
     */
    @Override
    public void guard(BatchOperation.Guard guard) {
      for (Outcome.Count count : counts) {
        Expectation expectation = count.expectation();
        if (!batch.isResumed()
            && expectation.name().equals(guard.expectation())
            && count.violations() > 0) {
          throw new LakeFailure(
              "the expectation `"
                  + expectation.name()
                  + "` is violated by "
                  + Display.count(count.violations(), "row")
                  + ", so the batch was not written",
              "mend the input, or "
                  + (expectation.implied()
                      ? "write CONFORM ON VIOLATION QUARANTINE"
                      : "change ON VIOLATION FAIL UPDATE to QUARANTINE")
                  + ", and run again",
              batch.execute(guard.sql()));
        }
      }
    }

    @Override
    public void refuse(BatchOperation.Refuse refusal) {
      if (!batch.isResumed() && !(refusal.unlessAllowed() && mayLoseData)) {
        Rows found = batch.execute(refusal.sql());
        if (!found.isEmpty()) {
          throw new LakeFailure(refusal.message(), refusal.hint(), found);
        }
      }
    }

    @Override
    public void sample(BatchOperation.Sample query) {
      if (!batch.isResumed() && sample.isEmpty() && routed[QUARANTINED] > 0) {
        sample = batch.execute(query.sql());
      }
    }

    @Override
    public void warn(BatchOperation.Warn warning) {
      Rows found = batch.execute(warning.sql());
      if (!found.isEmpty()) {
        notices.warn(new LakeFailure(warning.message(), warning.hint(), found));
      }
    }

    @Override
    public void hold(BatchOperation.Hold hold) {
      batch.hold(hold.view(), hold.sql());
    }

    @Override
    public void write(BatchOperation.Write write) {
      batch.write(write.sql());
    }
  }
}
