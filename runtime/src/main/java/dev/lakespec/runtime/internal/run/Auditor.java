package dev.lakespec.runtime.internal.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.load.AssertionQuery;
import dev.lakespec.program.load.Audit;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import dev.lakespec.runtime.engine.Loader;
import dev.lakespec.runtime.engine.Progress;
import dev.lakespec.runtime.report.Outcome;
import dev.lakespec.runtime.report.Results;
import dev.lakespec.runtime.report.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs the expectation SQL over the rows that are stored. */
public final class Auditor {
  private final Loader engine;
  private final Progress progress;

  public Auditor(Loader engine, Progress progress) {
    this.engine = engine;
    this.progress = progress;
  }

  /**
   * Checks the selected entities that have expectations or keys, and every assertion that names a
   * selected entity.
   */
  public Results audit(Job job, Set<EntityName> selected) {
    List<Flow> audited =
        job.flows().stream()
            .filter(flow -> flow.audit() != null && selected.contains(flow.entity()))
            .toList();
    List<Outcome> outcomes = new ArrayList<>();
    for (Flow flow : audited) {
      progress.starting("auditing " + flow.entity(), outcomes.size(), audited.size());
      Outcome outcome = expectationsOf(flow);
      outcomes.add(
          outcome.failure() != null && outcome.expectations().isEmpty()
              ? outcome
              : Checks.withKeys(outcome, engine, true));
    }
    List<Verdict> assertions = new ArrayList<>();
    for (AssertionQuery assertion : job.assertions()) {
      if (assertion.isAbout(selected)) {
        progress.starting("checking " + assertion.name(), 0, 0);
        assertions.add(Checks.ofAssertion(assertion, engine, true));
      }
    }
    return new Results(List.copyOf(outcomes), List.copyOf(assertions), null);
  }

  /**
   * Checks views, keys and assertions, as a run does after its loads. A violated key is only a
   * warning, and a violated assertion is fatal only if the spec declares it so.
   */
  public Results afterLoad(Job job) {
    return new Results(
        job.flows().stream()
            .filter(flow -> !flow.keys().isEmpty() || flow.isCheckedView())
            .map(
                flow ->
                    Checks.withKeys(
                        flow.isCheckedView()
                            ? expectationsOf(flow)
                            : Outcome.withoutRows(flow, Outcome.Status.OK, List.of(), null),
                        engine,
                        false))
            .toList(),
        job.assertions().stream()
            .map(assertion -> Checks.ofAssertion(assertion, engine, assertion.fails()))
            .toList(),
        null);
  }

  /** Checks the rows of a table or a view against its expectations. */
  Outcome expectationsOf(Flow flow) {
    try {
      return audit(flow, requireNonNull(flow.audit()));
    } catch (LakeFailure failure) {
      return Outcome.withoutRows(flow, Outcome.Status.FAILED, List.of(), failure);
    }
  }

  private static String wayOut(Flow flow) {
    return switch (flow.kind()) {
      case RECOMPUTED ->
          "they were loaded under other rules; `lakespec run "
              + flow.entity()
              + "` computes the table again";
      case STREAMED ->
          "they were loaded under other rules; to check them against the current rules, run "
              + LakeFailure.refreshCommand(flow.entity());
      case VIEW -> "mend the view's query, or the tables that it reads";
      case WRITTEN_BY_OTHERS, FILES, SINK ->
          "have the table's writers mend them; a stream that reads the table then needs a full refresh";
    };
  }

  private Outcome audit(Flow flow, Audit audit) {
    List<JsonNode> values = engine.execute(audit.sql()).values().get(0);
    List<Outcome.Count> counts = Counts.of(audit.checked(), values, 1);
    List<String> violated =
        counts.stream()
            .filter(count -> count.expectation().action() != Action.WARN && count.violations() > 0)
            .map(count -> "`" + count.expectation().name() + "`")
            .toList();
    LakeFailure failure =
        violated.isEmpty()
            ? null
            : new LakeFailure(
                (flow.isCheckedView() ? "its" : "stored")
                    + " rows violate "
                    + String.join(", ", violated),
                wayOut(flow));
    List<String> notes =
        audit.unchecked().stream()
            .map(
                each ->
                    "`"
                        + each.name()
                        + "` uses a column that is not stored, so only a load checks it")
            .toList();
    return new Outcome(
        flow,
        failure == null ? Outcome.Status.OK : Outcome.Status.FAILED,
        values.get(0).asLong(),
        0,
        0,
        0,
        counts,
        Map.of(),
        List.of(),
        Rows.NONE,
        notes,
        List.of(),
        failure);
  }
}
