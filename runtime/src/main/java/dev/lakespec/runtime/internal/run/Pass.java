package dev.lakespec.runtime.internal.run;

import dev.lakespec.program.load.AssertionQuery;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.engine.Loader;
import dev.lakespec.runtime.engine.Progress;
import dev.lakespec.runtime.report.Outcome;
import dev.lakespec.runtime.report.Results;
import dev.lakespec.runtime.report.Verdict;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pass over the selected entities. Entities that do not depend on each other may load at once.
 * Each waits for what it reads, and for the assertions that guard those, so the results are the
 * same as if they had loaded in the order of the {@link Schedule}. A failure skips only what reads
 * the failed entity.
 */
final class Pass {
  private final Loader engine;
  private final Job job;
  private final Set<EntityName> selected;
  private final Round round;
  private final Progress progress;
  private final Work work;
  private final int total;
  private final Map<EntityName, CompletableFuture<Turn>> turns = new LinkedHashMap<>();
  private final Map<AssertionQuery, CompletableFuture<Verdict>> verdicts = new LinkedHashMap<>();
  private int announced;

  /** What a pass does with each selected entity. */
  interface Work {
    /** Loads an entity, or checks a view. */
    Outcome on(Flow flow, Loader lane);

    /** Takes note of an entity that other programs write. */
    void note(Flow flow, Loader lane);
  }

  /**
   * How an entity's turn ended.
   *
   * @param outcome null if the pass had nothing to do for it
   * @param failed the name of what failed, if that is the entity or something upstream of it
   */
  private record Turn(@Nullable Outcome outcome, @Nullable String failed) {}

  Pass(
      Loader engine, Job job, Set<EntityName> selected, Round round, Progress progress, Work work) {
    this.engine = engine;
    this.job = job;
    this.selected = selected;
    this.round = round;
    this.progress = progress;
    this.work = work;
    this.total = (int) job.flows().stream().filter(this::hasWork).count();
  }

  private boolean hasWork(Flow flow) {
    return (flow.isRun() || flow.isCheckedView()) && selected.contains(flow.entity());
  }

  Results run(int atOnce) {
    Set<EntityName> loadedHere = new HashSet<>(selected);
    job.flows().stream()
        .filter(flow -> engine.whyNot(flow).isPresent())
        .map(Flow::entity)
        .forEach(loadedHere::remove);
    try (Lanes lanes = new Lanes(engine, atOnce)) {
      begin(new Schedule(job, loadedHere), lanes);
      List<Outcome> loaded =
          turns.values().stream()
              .map(Lanes::await)
              .flatMap(turn -> Stream.ofNullable(turn.outcome()))
              .toList();
      // Check keys last, because a foreign key may refer to an entity that is loaded later.
      List<CompletableFuture<Outcome>> checked =
          loaded.stream()
              .map(
                  outcome ->
                      outcome.status() == Outcome.Status.OK
                              && round.mayHaveChanged(outcome.entity())
                          ? lanes.after(List.of(), lane -> Checks.withKeys(outcome, lane, false))
                          : CompletableFuture.completedFuture(outcome))
              .toList();
      return new Results(
          checked.stream().map(Lanes::await).toList(),
          verdicts.values().stream().map(Lanes::await).toList(),
          null);
    }
  }

  private void begin(Schedule schedule, Lanes lanes) {
    List<CompletableFuture<?>> lastAlone = List.of();
    while (!round.isStopped()) {
      for (AssertionQuery assertion : schedule.dueAssertions()) {
        List<CompletableFuture<Turn>> named = turnsOf(assertion.entities());
        verdicts.put(
            assertion,
            lanes.after(
                Lists.concat(lastAlone, List.copyOf(named)),
                lane -> check(assertion, named, lane)));
      }
      Flow flow = schedule.next().orElse(null);
      if (flow == null) {
        return;
      }
      List<CompletableFuture<Optional<String>>> causes =
          flow.inputs().stream().flatMap(this::failuresOf).toList();
      // What a sink or a copy writes, another entity may read under a name that does not show it.
      boolean isAlone = hasWork(flow) && (flow.sink() != null || flow.copy() != null);
      List<CompletableFuture<?>> earlier =
          isAlone
              ? Lists.concat(List.copyOf(turns.values()), List.copyOf(verdicts.values()))
              : Lists.concat(lastAlone, List.copyOf(causes));
      CompletableFuture<Turn> turn =
          lanes.after(
              earlier,
              lane ->
                  turnOf(
                      flow,
                      causes.stream().map(Lanes::await).flatMap(Optional::stream).findFirst(),
                      lane));
      turns.put(flow.entity(), turn);
      lastAlone = isAlone ? List.of(turn) : lastAlone;
    }
  }

  private List<CompletableFuture<Turn>> turnsOf(Collection<EntityName> entities) {
    return entities.stream().flatMap(entity -> Stream.ofNullable(turns.get(entity))).toList();
  }

  /** What may keep the readers of an entity from loading, each as messages name it. */
  private Stream<CompletableFuture<Optional<String>>> failuresOf(EntityName input) {
    return Stream.concat(
        turnsOf(List.of(input)).stream()
            .map(turn -> turn.thenApply(ended -> Optional.ofNullable(ended.failed()))),
        verdicts.entrySet().stream()
            .filter(each -> each.getKey().fails() && each.getKey().entities().contains(input))
            .map(
                each ->
                    each.getValue()
                        .thenApply(
                            verdict ->
                                Optional.of("the assertion `" + verdict.name() + "`")
                                    .filter(any -> verdict.fatal()))));
  }

  private Turn turnOf(Flow flow, Optional<String> cause, Loader lane) {
    if (flow.kind() == EntityKind.WRITTEN_BY_OTHERS && selected.contains(flow.entity())) {
      work.note(flow, lane);
    }
    if (!hasWork(flow)) {
      return new Turn(null, cause.orElse(null));
    }
    if (round.waits(flow.entity())) {
      return new Turn(null, flow.entity().toString());
    }
    Optional<String> skipped = lane.whyNot(flow).or(() -> cause.map(failed -> failed + " failed"));
    announce(flow, skipped.isPresent());
    if (skipped.isPresent()) {
      return new Turn(
          Outcome.withoutRows(
              flow, Outcome.Status.SKIPPED, List.of("skipped, since " + skipped.get()), null),
          cause.orElse(null));
    }
    Outcome outcome = work.on(flow, lane);
    return new Turn(
        outcome, outcome.status() == Outcome.Status.FAILED ? flow.entity().toString() : null);
  }

  private synchronized void announce(Flow flow, boolean isSkipped) {
    if (!isSkipped) {
      progress.starting(
          (flow.isRun() ? "loading " : "checking ") + flow.entity(), announced, total);
    }
    announced++;
  }

  private Verdict check(
      AssertionQuery assertion, List<CompletableFuture<Turn>> named, Loader lane) {
    if (named.stream().map(Lanes::await).anyMatch(turn -> turn.failed() != null)
        || (!assertion.query().files().isEmpty() && lane.sources().isEmpty())) {
      return Checks.verdict(assertion.name(), Verdict.State.SKIPPED);
    }
    synchronized (this) {
      progress.starting("checking " + assertion.name(), 0, 0);
    }
    return Checks.ofAssertion(assertion, lane, assertion.fails());
  }
}
