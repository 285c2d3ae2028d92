package dev.lakespec.runtime.internal.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.compiler.internal.flow.Audit;
import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.syntax.Action;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.engine.Progress;
import dev.lakespec.runtime.internal.engine.Rows;
import dev.lakespec.runtime.internal.engine.Statements;
import java.util.ArrayList;
import java.util.List;

/** Runs the expectation SQL over the rows that are stored. */
public final class Auditor {
  private final Statements engine;
  private final Progress progress;

  public Auditor(Statements engine, Progress progress) {
    this.engine = engine;
    this.progress = progress;
  }

  /** An outcome for each of the flows that has expectations. */
  public List<Outcome> audit(List<Flow> flows) {
    List<Flow> audited = flows.stream().filter(flow -> flow.audit() != null).toList();
    List<Outcome> outcomes = new ArrayList<>();
    for (Flow flow : audited) {
      progress.starting("auditing " + flow.entity(), outcomes.size(), audited.size());
      try {
        outcomes.add(audit(flow, requireNonNull(flow.audit())));
      } catch (LakeFailure failure) {
        outcomes.add(Outcome.withoutRows(flow, Outcome.Status.FAILED, List.of(), failure));
      }
    }
    return List.copyOf(outcomes);
  }

  private Outcome audit(Flow flow, Audit audit) {
    long[] values =
        engine.execute(audit.sql()).values().get(0).stream().mapToLong(JsonNode::asLong).toArray();
    List<Outcome.Count> counts = Outcome.Count.of(audit.checked(), values, 1);
    List<String> violated =
        counts.stream()
            .filter(count -> count.expectation().action() != Action.WARN && count.violations() > 0)
            .map(count -> "`" + count.expectation().name() + "`")
            .toList();
    LakeFailure failure =
        violated.isEmpty()
            ? null
            : new LakeFailure(
                "stored rows violate " + String.join(", ", violated),
                "find them with `lakespec sql`, and mend or delete them");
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
        values[0],
        0,
        0,
        counts,
        Rows.NONE,
        notes,
        failure);
  }
}
