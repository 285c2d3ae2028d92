package dev.lakespec.runtime.internal.run;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.flow.FullRefresh;
import dev.lakespec.compiler.internal.flow.LoadScript;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.runtime.internal.engine.Engine;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.engine.Rows;
import dev.lakespec.runtime.internal.engine.Statements;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs one entity's statements on each of its batches, and adds up the counts. */
final class EntityLoad {
  private static final int ALL = 0;
  private static final int GOOD = 1;
  private static final int QUARANTINED = 2;
  private static final int EXPECTATIONS = 3;

  private final Flow flow;
  private final LoadScript script;
  private final long[] totals;
  private final List<String> notes = new ArrayList<>();
  private Rows sample = Rows.NONE;

  private final @Nullable FullRefresh refresh;
  private boolean hadBatch;

  EntityLoad(Flow flow, LoadScript script, @Nullable FullRefresh refresh) {
    this.refresh = refresh;
    this.flow = flow;
    this.script = script;
    this.totals = new long[EXPECTATIONS + 3 * flow.expectations().size()];
  }

  Outcome on(Engine engine) {
    LakeFailure failure = null;
    try {
      if (refresh != null) {
        refresh.before().forEach(engine::execute);
      }
      engine.load(flow, refresh != null, this::runBatch, notes::add);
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
        totals[GOOD],
        totals[QUARANTINED],
        totals[ALL] - totals[GOOD] - totals[QUARANTINED],
        Outcome.Count.of(flow.expectations(), totals, EXPECTATIONS),
        sample,
        List.copyOf(notes),
        failure);
  }

  private void runBatch(Statements batch) {
    long[] counts = new long[totals.length];
    List<LoadScript.Part> parts =
        refresh == null || hadBatch ? script.parts() : refresh.firstBatch();
    hadBatch = true;
    for (LoadScript.Part part : parts) {
      Rows result = batch.execute(part.sql());
      switch (part.role()) {
        case COUNT -> {
          Arrays.setAll(counts, at -> result.values().get(0).get(at).asLong());
          // What the expectations saw is reported even if the batch then fails; rows count once
          // written.
          add(counts, EXPECTATIONS, totals.length);
        }
        case GUARD -> {
          if (!result.isEmpty()) {
            throw violation(requireNonNull(part.expectation()), counts, result);
          }
        }
        case SAMPLE -> sample = sample.isEmpty() ? result : sample;
        case WRITE -> {}
      }
    }
    add(counts, ALL, EXPECTATIONS);
  }

  private void add(long[] counts, int from, int to) {
    for (int at = from; at < to; at++) {
      totals[at] += counts[at];
    }
  }

  private LakeFailure violation(String name, long[] counts, Rows offenders) {
    long violations =
        Outcome.Count.of(flow.expectations(), counts, EXPECTATIONS).stream()
            .filter(count -> count.expectation().name().equals(name))
            .mapToLong(Outcome.Count::violations)
            .sum();
    return new LakeFailure(
        "the expectation `"
            + name
            + "` is violated by "
            + Display.count(violations, "row")
            + ", so the batch was not written",
        "mend the input, or change ON VIOLATION FAIL UPDATE to QUARANTINE, and run again",
        offenders);
  }
}
