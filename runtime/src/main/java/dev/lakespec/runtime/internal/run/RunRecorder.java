package dev.lakespec.runtime.internal.run;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.load.LoadRules;
import dev.lakespec.program.load.RuleRecord;
import dev.lakespec.program.load.RunLog;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.runtime.engine.Loader;
import dev.lakespec.runtime.report.Outcome;
import dev.lakespec.runtime.report.Results;
import dev.lakespec.runtime.report.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Writes the counts of a run, and the load rules that the run used, to the run log. */
public final class RunRecorder {
  private final Loader engine;
  private final Job job;
  private final String id;
  private final Instant start = Instant.now();

  /**
   * Fails if a newer version of Lakespec wrote the run log. Create the recorder before anything is
   * loaded, so that this failure comes first.
   */
  public RunRecorder(Loader engine, Job job, String id) {
    this.id = id;
    this.engine = engine;
    this.job = job;
    read(engine, job.log());
  }

  public static RuleRecord read(Loader engine, RunLog log) {
    RuleRecord record = new RuleRecord(log, engine.propertiesOf(log.table()));
    if (record.isTooNew()) {
      throw LakeFailure.tooNew(log.table().toString());
    }
    return record;
  }

  /**
   * Records a run. The loads are already done, so a failure to record is returned as a warning in
   * the results.
   *
   * @param selected the entities of the run, including views, which have no outcome
   */
  public Results record(Results results, Set<EntityName> selected) {
    RunLog log = job.log();
    List<RunLog.Entry> entries = entriesOf(results);
    try {
      if (!entries.isEmpty()) {
        log.create().forEach(engine::execute);
        RuleRecord record = read(engine, log);
        record.changeTo(rulesAfter(record.rules(), results, selected)).forEach(engine::execute);
        engine.execute(log.append(id, start, entries));
      }
      return new Results(results.entities(), results.assertions(), null, id);
    } catch (LakeFailure failure) {
      return new Results(
          results.entities(),
          results.assertions(),
          failure.in("the counts of this run are not in " + log.table()),
          id);
    }
  }

  /**
   * Returns the load rules to record after this run. An entity that failed or was not selected
   * keeps the rules of its last load.
   */
  private LoadRules rulesAfter(LoadRules earlier, Results results, Set<EntityName> selected) {
    Map<String, Map<String, String>> spec = job.records().rules().byObject();
    if (spec.isEmpty()) {
      return earlier;
    }
    Set<EntityName> current = new HashSet<>(selected);
    job.flows().stream()
        .filter(flow -> flow.kind().isLoaded() || flow.isRun())
        .map(Flow::entity)
        .forEach(current::remove);
    // A file set has no flow unless it is copied. Its rules are recorded once an entity has been
    // loaded from it.
    Set<EntityName> withFlow = job.flows().stream().map(Flow::entity).collect(toSet());
    current.retainAll(withFlow);
    for (Outcome outcome : results.entities()) {
      if (outcome.status() == Outcome.Status.OK && selected.contains(outcome.entity())) {
        current.add(outcome.entity());
        outcome.flow().inputs().stream()
            .filter(input -> !withFlow.contains(input))
            .forEach(current::add);
      }
    }
    Set<EntityName> read =
        job.flows().stream().flatMap(flow -> flow.inputs().stream()).collect(toSet());
    selected.stream()
        .filter(entity -> !withFlow.contains(entity) && !read.contains(entity))
        .forEach(current::add);

    SortedMap<String, Map<String, String>> after = new TreeMap<>(earlier.byObject());
    after.keySet().retainAll(spec.keySet());
    current.stream()
        .map(EntityName::toString)
        .filter(spec::containsKey)
        .forEach(entity -> after.put(entity, spec.get(entity)));

    Map<String, String> wanted = spec.getOrDefault(LoadRules.ASSERTIONS, Map.of());
    Map<String, String> assertions =
        new TreeMap<>(after.getOrDefault(LoadRules.ASSERTIONS, Map.of()));
    assertions.keySet().retainAll(wanted.keySet());
    results.assertions().stream()
        .filter(verdict -> verdict.state() != Verdict.State.SKIPPED)
        .map(verdict -> LoadRules.nameOfAssertion(verdict.name()))
        .forEach(name -> assertions.put(name, wanted.get(name)));
    after.put(LoadRules.ASSERTIONS, assertions);
    return new LoadRules(after);
  }

  public static List<RunLog.Entry> entriesOf(Results results) {
    List<RunLog.Entry> entries = new ArrayList<>();
    for (Outcome outcome : results.entities()) {
      EntityName entity = outcome.entity();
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
      outcome
          .repairs()
          .forEach(
              (name, rows) ->
                  entries.add(
                      new RunLog.Entry(
                          entity,
                          "repair",
                          name,
                          Verdict.State.OK.id(),
                          Map.of("good_rows", rows))));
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
    results
        .assertions()
        .forEach(
            each ->
                entries.add(
                    new RunLog.Entry(null, "assertion", each.name(), each.state().id(), Map.of())));
    return entries;
  }
}
