package dev.lakespec.runtime.internal.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.compiler.internal.flow.Expectation;
import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.flow.FullRefresh;
import dev.lakespec.compiler.internal.flow.LoadScript;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.runtime.internal.engine.Batch;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.engine.Loader;
import dev.lakespec.runtime.internal.engine.Rows;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs one entity's statements on each of its batches, and adds up the counts. */
final class EntityLoad {
  private static final int ALL = 0;
  private static final int GOOD = 1;
  private static final int QUARANTINED = 2;
  private static final int EXPECTATIONS = 3;

  private final Flow flow;
  private final LoadScript script;
  private final @Nullable FullRefresh refresh;
  private final long[] rows = new long[EXPECTATIONS];
  private final Map<Expectation, Outcome.Count> expectations = new LinkedHashMap<>();
  private final NoticeList notices = new NoticeList();
  private Rows sample = Rows.NONE;
  private boolean hadBatch;

  EntityLoad(Flow flow, LoadScript script, @Nullable FullRefresh refresh) {
    this.flow = flow;
    this.script = script;
    this.refresh = refresh;
    flow.expectations().forEach(each -> expectations.put(each, new Outcome.Count(each, 0, 0, 0)));
  }

  Outcome on(Loader engine) {
    LakeFailure failure = null;
    long late = 0;
    try {
      if (refresh != null) {
        refresh.before().forEach(engine::execute);
      }
      late = engine.load(flow, refresh != null, this::runBatch, notices);
      if (refresh != null) {
        if (!hadBatch) {
          refresh.withoutBatch().forEach(engine::execute);
        }
        refresh.after().forEach(engine::execute);
      }
    } catch (LakeFailure failed) {
      failure = failed;
    }
    return new Outcome(
        flow,
        failure == null ? Outcome.Status.OK : Outcome.Status.FAILED,
        rows[GOOD],
        rows[QUARANTINED],
        rows[ALL] - rows[GOOD] - rows[QUARANTINED],
        late,
        List.copyOf(expectations.values()),
        List.of(),
        sample,
        notices.notes(),
        notices.warnings(),
        failure);
  }

  private void runBatch(Batch batch) {
    long[] sorted = new long[EXPECTATIONS];
    List<Outcome.Count> counts = List.of();
    List<LoadScript.Part> parts =
        refresh == null || hadBatch ? script.parts() : refresh.firstBatch();
    hadBatch = true;
    for (LoadScript.Part part : parts) {
      // These would judge by today's rules a batch that is written by those of its first run.
      if (batch.isResumed()
          && (part.role() == LoadScript.Role.GUARD || part.role() == LoadScript.Role.SAMPLE)) {
        continue;
      }
      switch (part.role()) {
        case COUNT -> {
          Rows counted = batch.count(part.sql());
          List<JsonNode> row = counted.values().get(0);
          Arrays.setAll(sorted, at -> row.get(at).asLong());
          counts =
              batch.isResumed()
                  ? Outcome.Count.byName(flow.expectations(), counted)
                  : Outcome.Count.of(flow.expectations(), row, EXPECTATIONS);
          // These are reported even if the batch then fails; its rows count once they are written.
          counts.forEach(
              count -> expectations.merge(count.expectation(), count, Outcome.Count::plus));
        }
        case GUARD -> guard(part, counts, batch);
        case SAMPLE ->
            sample =
                sample.isEmpty() && sorted[QUARANTINED] > 0 ? batch.execute(part.sql()) : sample;
        case WARN ->
            Optional.of(batch.execute(part.sql()))
                .filter(found -> !found.isEmpty())
                .ifPresent(
                    found ->
                        notices.warn(
                            new LakeFailure(
                                requireNonNull(part.label()),
                                requireNonNullElse(
                                    part.hint(),
                                    "add a column to SEQUENCE BY that tells them apart"),
                                found)));
        case HOLD -> batch.hold(requireNonNull(part.label()), part.sql());
        case WRITE -> batch.execute(part.sql());
      }
    }
    Arrays.setAll(rows, at -> rows[at] + sorted[at]);
  }

  /** The counts tell whether a guard would give any row, so it runs only to show some. */
  private static void guard(LoadScript.Part part, List<Outcome.Count> counts, Batch batch) {
    for (Outcome.Count count : counts) {
      Expectation expectation = count.expectation();
      if (expectation.name().equals(part.label()) && count.violations() > 0) {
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
            batch.execute(part.sql()));
      }
    }
  }
}
