package dev.lakespec.runtime.internal.run;

import dev.lakespec.program.names.EntityName;
import dev.lakespec.runtime.engine.Loader;
import dev.lakespec.runtime.report.Outcome;
import dev.lakespec.runtime.report.Pace;
import dev.lakespec.runtime.report.Results;
import dev.lakespec.runtime.report.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.commons.lang3.ObjectUtils;

/**
 * Loads entities in rounds until it is asked to stop. Each round is a run of what is new, so it has
 * the same guarantees.
 */
public final class ContinuousRun {

  private static final Duration LONGEST_DELAY = Duration.ofMinutes(10);
  private static final int NOTES_REMEMBERED = 1000;

  private record Retry(Duration delay, Instant at) {}

  private final Loader engine;
  private final Supplier<Runner> runners;
  private final Pace pace;
  private final Map<EntityName, Retry> retries = new HashMap<>();
  private final Map<EntityName, Outcome> totals = new LinkedHashMap<>();
  private final Map<String, Verdict> verdicts = new LinkedHashMap<>();

  /** The entities that have had a batch in this round. A stream's thread adds to it. */
  private final Set<EntityName> written = ConcurrentHashMap.newKeySet();

  /** The messages of each entity's last problems. */
  private final Map<EntityName, List<String>> findings = new HashMap<>();

  /** The notes that need no repeating. */
  private final Set<String> said = new HashSet<>();

  /** {@code runners} gives a new runner for each round. */
  public ContinuousRun(Loader engine, Supplier<Runner> runners, Pace pace) {
    this.engine = engine;
    this.runners = runners;
    this.pace = pace;
  }

  /** Returns the rows of all rounds together, and each entity's and assertion's last state. */
  public Results run(Request request, String id) {
    Round round =
        new Round() {
          @Override
          public boolean isStopped() {
            return pace.stop().isRequested();
          }

          @Override
          public boolean waits(EntityName entity) {
            return retries.containsKey(entity) && retries.get(entity).at().isAfter(Instant.now());
          }

          @Override
          public void wrote(Outcome batch) {
            written.add(batch.entity());
            pace.listener().wrote(batch);
          }

          @Override
          public boolean mayHaveChanged(EntityName entity) {
            return !isStopped() && (written.contains(entity) || !totals.containsKey(entity));
          }
        };
    while (!pace.stop().isRequested()) {
      Instant start = Instant.now();
      // This fails if the lease is lost or Spark has stopped, which no retry can mend.
      engine.execute("SELECT 1");
      written.clear();
      Runner runner = runners.get();
      RunRecorder recorder = runner.recorder(id);
      Results news = newsIn(runner.pass(request, round, 1));
      if (!news.entities().isEmpty() || !news.assertions().isEmpty()) {
        Optional.ofNullable(recorder.record(news, request.selected()).unlogged())
            .ifPresent(failure -> pace.listener().problem(new Results.Problem(failure, false)));
      }
      pace.stop().await(Duration.between(Instant.now(), start.plus(pace.every())));
    }
    return new Results(List.copyOf(totals.values()), List.copyOf(verdicts.values()), null, id);
  }

  /**
   * Reports what a round has brought, and returns it. A round in which nothing happens adds nothing
   * to the run log.
   */
  private Results newsIn(Results round) {
    List<Outcome> outcomes = round.entities().stream().filter(this::take).toList();
    List<Verdict> assertions = new ArrayList<>();
    for (Verdict verdict : round.assertions()) {
      Verdict before = verdicts.put(verdict.name(), verdict);
      if (before == null || before.state() != verdict.state()) {
        new Results(List.of(), List.of(verdict), null).problems().forEach(pace.listener()::problem);
        if (before != null && before.problem() != null && verdict.state() == Verdict.State.OK) {
          pace.listener().note("the assertion `" + verdict.name() + "` holds again");
        }
        assertions.add(verdict);
      } else if (!written.isEmpty()) {
        assertions.add(verdict);
      }
    }
    return new Results(outcomes, assertions, null);
  }

  /** Reports an entity's outcome, and returns whether it is news. */
  private boolean take(Outcome outcome) {
    EntityName entity = outcome.entity();
    Outcome before = totals.get(entity);
    totals.put(entity, before == null ? outcome : outcome.after(before));
    List<Results.Problem> problems = new Results(List.of(outcome), List.of(), null).problems();
    List<String> messages = problems.stream().map(each -> each.failure().getMessage()).toList();
    boolean failed = outcome.status() == Outcome.Status.FAILED;
    boolean differs = !messages.equals(findings.put(entity, messages));
    if (failed || differs || written.contains(entity)) {
      problems.forEach(pace.listener()::problem);
    }
    if (said.size() > NOTES_REMEMBERED) {
      said.clear();
    }
    outcome.notes().stream()
        .filter(any -> outcome.flow().copy() == null || !written.contains(entity))
        .map(note -> entity + ": " + note)
        .filter(said::add)
        .forEach(pace.listener()::note);
    if (failed) {
      Duration delay =
          retries.containsKey(entity)
              ? ObjectUtils.min(
                  retries.get(entity).delay().multipliedBy(2),
                  ObjectUtils.max(LONGEST_DELAY, pace.every()))
              : pace.every();
      retries.put(entity, new Retry(delay, Instant.now().plus(delay)));
      pace.listener().note(entity + " is tried again after " + delay.toSeconds() + " s");
    } else if (outcome.status() == Outcome.Status.OK && retries.remove(entity) != null) {
      pace.listener().note(entity + " works again");
    }
    return before == null
        || failed
        || written.contains(entity)
        || before.status() != outcome.status();
  }
}
