package dev.lakespec.runtime.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.compiler.internal.flow.Expectation;
import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.engine.Loader;
import dev.lakespec.runtime.internal.engine.Rows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run or an audit found for one entity.
 *
 * @param rows written or merged by the run, or stored at the audit
 * @param late left out by a watermark, before any expectation saw them
 * @param sample a few of the rows that the run quarantined
 */
public record Outcome(
    Flow flow,
    Status status,
    long rows,
    long quarantined,
    long dropped,
    long late,
    List<Count> expectations,
    List<Verdict> keys,
    Rows sample,
    List<String> notes,
    List<LakeFailure> warnings,
    @Nullable LakeFailure failure) {
  /** Every report is made from this, so none can show a sensitive value. */
  public Outcome {
    if (flow.discreet()) {
      keys = keys.stream().map(key -> key.hiding(flow.sensitive())).toList();
      sample = sample.hiding(flow.sensitive());
      warnings = warnings.stream().map(warning -> warning.hiding(flow.sensitive())).toList();
      failure = failure == null ? null : failure.hiding(flow.sensitive());
    }
  }

  /** An entity is skipped when something that it reads has failed. */
  public enum Status {
    OK,
    FAILED,
    SKIPPED;

    public String id() {
      return Name.key(name());
    }
  }

  /** Each row is in one of the three. A NULL violates, as a failure does. */
  public record Count(Expectation expectation, long passed, long failed, long nulls) {
    public long violations() {
      return failed + nulls;
    }

    Count plus(Count other) {
      return new Count(
          expectation, passed + other.passed, failed + other.failed, nulls + other.nulls);
    }

    /**
     * Reads a row that starts with the number of all rows, and has the counts of the expectations
     * from {@code first} on.
     */
    static List<Count> of(List<Expectation> expectations, List<JsonNode> row, int first) {
      List<Count> counts = new ArrayList<>();
      PrimitiveIterator.OfLong values =
          row.stream().skip(first).mapToLong(JsonNode::asLong).iterator();
      for (Expectation expectation : expectations) {
        long value = values.nextLong();
        counts.add(
            expectation.implied()
                ? new Count(expectation, row.get(0).asLong() - value, value, 0)
                : new Count(expectation, value, values.nextLong(), values.nextLong()));
      }
      return counts;
    }

    /**
     * Reads the counts that an earlier spec took, for those of the expectations that it had too.
     */
    static List<Count> byName(List<Expectation> expectations, Rows counts) {
      Map<String, Long> values = new HashMap<>();
      List<JsonNode> row = counts.values().get(0);
      IntStream.range(0, row.size())
          .forEach(at -> values.put(counts.columns().get(at), row.get(at).asLong()));
      List<Count> found = new ArrayList<>();
      for (Expectation expectation : expectations) {
        Long failed = values.get(expectation.name() + "_failed");
        long nulls = values.getOrDefault(expectation.name() + "_null", 0L);
        if (failed != null) {
          found.add(new Count(expectation, row.get(0).asLong() - failed - nulls, failed, nulls));
        }
      }
      return found;
    }
  }

  static Outcome withoutRows(
      Flow flow, Status status, List<String> notes, @Nullable LakeFailure failure) {
    return new Outcome(
        flow, status, 0, 0, 0, 0, List.of(), List.of(), Rows.NONE, notes, List.of(), failure);
  }

  /** With its keys checked. If a violation is {@code fatal}, it fails the entity. */
  Outcome withKeys(Loader engine, boolean fatal) {
    List<Verdict> verdicts =
        flow.keys().stream().map(key -> Verdict.ofKey(key, engine, fatal)).toList();
    return new Outcome(
        flow,
        verdicts.stream().anyMatch(Verdict::fatal) ? Status.FAILED : status,
        rows,
        quarantined,
        dropped,
        late,
        expectations,
        verdicts,
        sample,
        notes,
        warnings,
        failure);
  }

  public List<Results.Problem> problems() {
    return Stream.of(
            warnings.stream().map(warning -> new Results.Problem(warning, false)),
            Stream.ofNullable(failure).map(failed -> new Results.Problem(failed, true)),
            Results.problemsOf(keys).stream())
        .flatMap(each -> each)
        .toList();
  }
}
