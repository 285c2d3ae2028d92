package dev.lakespec.runtime.report;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.load.Expectation;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.source.Name;
import java.util.List;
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
    @Unstable Flow flow,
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

  /** Each row is in one of the three. A NULL violates, as a failure does. */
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
        flow, status, 0, 0, 0, 0, List.of(), List.of(), Rows.NONE, notes, List.of(), failure);
  }

  /** A fatal verdict fails the entity. */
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
        verdicts,
        sample,
        notes,
        warnings,
        failure);
  }
}
