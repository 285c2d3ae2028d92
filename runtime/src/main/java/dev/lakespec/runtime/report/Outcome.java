package dev.lakespec.runtime.report;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.load.Expectation;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.source.Name;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run or an audit found for one entity.
 *
 * @param rows the number of rows that the run wrote or merged, or that the audit found stored
 * @param late the number of rows that a watermark dropped, before any expectation was checked
 * @param repairs the number of rows that each repair changed, by its name; empty if there was no
 *     row to load
 * @param sample a few of the rows that the run quarantined
 */
public record Outcome(
    @Unstable Flow flow,
    Status status,
    long rows,
    long quarantined,
    long dropped,
    long late,
    List<Count> expectations,
    Map<String, Long> repairs,
    List<Verdict> keys,
    Rows sample,
    List<String> notes,
    List<LakeFailure> warnings,
    @Nullable LakeFailure failure) {
  /**
   * Hides sensitive values. Every report is built from outcomes, so no report can show such a
   * value.
   */
  public Outcome {
    if (flow.redactsErrors()) {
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

  /**
   * The row counts of one expectation. Each row is counted once: as passed, failed or NULL. Both
   * failed and NULL rows are violations.
   */
  public record Count(Expectation expectation, long passed, long failed, long nulls) {
    public long violations() {
      return failed + nulls;
    }
  }

  public List<Results.Problem> problems() {
    return Stream.of(
            warnings.stream().map(warning -> new Results.Problem(warning, false)),
            Stream.ofNullable(failure).map(failed -> new Results.Problem(failed, true)),
            Results.problemsOf(keys).stream())
        .flatMap(each -> each)
        .toList();
  }

  /** {@return the entity that was loaded or audited} */
  public EntityName entity() {
    return flow.entity();
  }

  @Unstable
  public static Outcome withoutRows(
      Flow flow, Status status, List<String> notes, @Nullable LakeFailure failure) {
    return new Outcome(
        flow, status, 0, 0, 0, 0, List.of(), Map.of(), List.of(), Rows.NONE, notes, List.of(),
        failure);
  }

  /** Returns this outcome with the verdicts on its keys. A fatal verdict fails the entity. */
  @Unstable
  public Outcome withKeys(List<Verdict> verdicts) {
    return new Outcome(
        flow,
        verdicts.stream().anyMatch(Verdict::fatal) ? Status.FAILED : status,
        rows,
        quarantined,
        dropped,
        late,
        expectations,
        repairs,
        verdicts,
        sample,
        notes,
        warnings,
        failure);
  }

  /** This outcome with the rows of an earlier one added. Its other parts stay as they are. */
  @Unstable
  public Outcome after(Outcome earlier) {
    return new Outcome(
        flow,
        status,
        rows + earlier.rows,
        quarantined + earlier.quarantined,
        dropped + earlier.dropped,
        late + earlier.late,
        expectations,
        repairs,
        keys,
        sample,
        notes,
        warnings,
        failure);
  }
}
