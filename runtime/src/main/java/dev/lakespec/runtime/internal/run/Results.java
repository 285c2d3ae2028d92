package dev.lakespec.runtime.internal.run;

import dev.lakespec.compiler.internal.flow.RunLog;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a run or an audit found.
 *
 * @param unlogged why the counts could not be kept, if they could not
 */
public record Results(
    List<Outcome> entities, List<Verdict> assertions, @Nullable LakeFailure unlogged) {
  public static final Results NONE = new Results(List.of(), List.of(), null);

  /** A problem, with the entity that it is about in its message. */
  public record Problem(LakeFailure failure, boolean fatal) {}

  public List<Problem> problems() {
    List<Problem> problems = new ArrayList<>();
    for (Outcome outcome : entities) {
      outcome
          .problems()
          .forEach(
              each ->
                  problems.add(
                      new Problem(
                          each.failure().in(outcome.flow().entity().toString()), each.fatal())));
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

  List<RunLog.Entry> entries() {
    List<RunLog.Entry> entries = new ArrayList<>();
    for (Outcome outcome : entities) {
      EntityName entity = outcome.flow().entity();
      entries.add(
          new RunLog.Entry(
              entity,
              "entity",
              null,
              outcome.status().id(),
              Map.of(
                  "good_rows",
                  outcome.rows(),
                  "quarantined_rows",
                  outcome.quarantined(),
                  "dropped_rows",
                  outcome.dropped())));
      if (outcome.late() > 0) {
        entries.add(
            new RunLog.Entry(
                entity,
                "watermark",
                null,
                Verdict.State.VIOLATED.id(),
                Map.of("dropped_rows", outcome.late())));
      }
      for (Outcome.Count count : outcome.expectations()) {
        entries.add(
            new RunLog.Entry(
                entity,
                "expectation",
                count.expectation().name(),
                (count.violations() > 0 ? Verdict.State.VIOLATED : Verdict.State.OK).id(),
                Map.of(
                    "passed_rows",
                    count.passed(),
                    "failed_rows",
                    count.failed(),
                    "null_rows",
                    count.nulls())));
      }
      outcome
          .keys()
          .forEach(
              key ->
                  entries.add(
                      new RunLog.Entry(
                          entity,
                          "key",
                          key.name(),
                          key.state().id(),
                          Map.of("failed_rows", key.rows()))));
    }
    assertions.forEach(
        each ->
            entries.add(
                new RunLog.Entry(null, "assertion", each.name(), each.state().id(), Map.of())));
    return entries;
  }
}
