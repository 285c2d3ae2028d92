package dev.lakespec.runtime.report;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.result.LakeFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a run or an audit found.
 *
 * @param unlogged why the counts could not be written to the run log; null if nothing went wrong
 * @param runId under which the history and the run log have the run; null for an audit
 */
public record Results(
    List<Outcome> entities,
    List<Verdict> assertions,
    @Nullable LakeFailure unlogged,
    @Nullable String runId) {
  public static final Results NONE = new Results(List.of(), List.of(), null);

  public Results(List<Outcome> entities, List<Verdict> assertions, @Nullable LakeFailure unlogged) {
    this(entities, assertions, unlogged, null);
  }

  @Unstable
  public Results withAssertions(List<Verdict> verdicts) {
    return new Results(entities, verdicts, unlogged, runId);
  }

  /** An error or a warning. If it is about an entity, its message names the entity. */
  public record Problem(LakeFailure failure, boolean fatal) {}

  public List<Problem> problems() {
    List<Problem> problems = new ArrayList<>();
    for (Outcome outcome : entities) {
      outcome
          .problems()
          .forEach(
              each ->
                  problems.add(
                      new Problem(each.failure().in(outcome.entity().toString()), each.fatal())));
    }
    problems.addAll(problemsOf(assertions));
    if (unlogged != null) {
      problems.add(new Problem(unlogged, false));
    }
    return problems;
  }

  static List<Problem> problemsOf(List<Verdict> verdicts) {
    return verdicts.stream()
        .flatMap(
            verdict ->
                Stream.ofNullable(verdict.problem())
                    .map(failure -> new Problem(failure, verdict.fatal())))
        .toList();
  }
}
