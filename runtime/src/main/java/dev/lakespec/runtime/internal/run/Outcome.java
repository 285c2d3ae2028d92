package dev.lakespec.runtime.internal.run;

import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.model.Constraint;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.engine.Rows;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a run or an audit found for one entity.
 *
 * @param rows written by the run, or stored at the audit
 * @param sample a few of the rows that the run quarantined
 */
public record Outcome(
    Flow flow,
    Status status,
    long rows,
    long quarantined,
    long dropped,
    List<Count> expectations,
    Rows sample,
    List<String> notes,
    @Nullable LakeFailure failure) {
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
  public record Count(Constraint expectation, long passed, long failed, long nulls) {
    public long violations() {
      return failed + nulls;
    }

    /** Reads three counts an expectation, from {@code first} on. */
    static List<Count> of(List<Constraint> expectations, long[] values, int first) {
      return IntStream.range(0, expectations.size())
          .mapToObj(
              at ->
                  new Count(
                      expectations.get(at),
                      values[first + 3 * at],
                      values[first + 3 * at + 1],
                      values[first + 3 * at + 2]))
          .toList();
    }
  }

  static Outcome withoutRows(
      Flow flow, Status status, List<String> notes, @Nullable LakeFailure failure) {
    return new Outcome(flow, status, 0, 0, 0, List.of(), Rows.NONE, notes, failure);
  }
}
