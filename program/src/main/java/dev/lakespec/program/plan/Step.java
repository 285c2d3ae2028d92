package dev.lakespec.program.plan;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.source.Name;
import java.util.ArrayList;
import java.util.List;

/**
 * What the runtime executes for one change.
 *
 * @param details lines for a reviewer, below the summary
 * @param probes queries that check the stored rows before the first step of the plan runs
 */
public record Step(
    ObjectName object,
    Kind action,
    String summary,
    List<String> details,
    List<Risk> risks,
    @Unstable List<Operation> operations,
    @Unstable List<Probe> probes,
    List<Consent.Need> needs) {
  /** The way in which a step makes its change. */
  public enum Kind {
    CREATE,
    ADOPT,
    ALTER,
    REWRITE,
    RELOCATE,
    OPTIMIZE,
    DROP;

    public String id() {
      return Name.key(name());
    }
  }

  /** A query for a few of the rows that would make the step fail, or lose something. */
  public record Probe(String sql, String problem) {}

  /** The statements as a script has them. Any SQL client can run them. */
  public List<String> sql() {
    return OperationText.write(operations);
  }

  /** The probes, as operations that run before the first step of the plan. */
  @Unstable
  public List<Operation.Probe> probeOperations() {
    return probes.stream()
        .map(probe -> new Operation.Probe(object, probe.sql(), probe.problem()))
        .toList();
  }

  /** A step of plain statements. */
  @Unstable
  public static Step of(
      ObjectName object, Kind action, String summary, List<Risk> risks, List<String> sql) {
    return performing(object, action, summary, risks, Operation.of(sql));
  }

  /**
   * A step of these operations. The consent that it needs follows from its action and its risks.
   */
  @Unstable
  public static Step performing(
      ObjectName object,
      Kind action,
      String summary,
      List<Risk> risks,
      List<Operation> operations) {
    List<Consent.Need> needs = new ArrayList<>();
    if (action == Kind.REWRITE || action == Kind.RELOCATE) {
      needs.add(new Consent.Need(action.id(), object));
    }
    if (risks.contains(Risk.DATA_LOSS)) {
      needs.add(new Consent.Need(Consent.DATA_LOSS, object));
    }
    return new Step(
        object,
        action,
        summary,
        List.of(),
        risks.stream().distinct().sorted().toList(),
        List.copyOf(operations),
        List.of(),
        List.copyOf(needs));
  }

  @Unstable
  public Step withDetails(List<String> lines) {
    return new Step(object, action, summary, lines, risks, operations, probes, needs);
  }

  @Unstable
  public Step withProbes(List<Probe> queries) {
    return new Step(object, action, summary, details, risks, operations, queries, needs);
  }

  @Unstable
  public Step withoutConsent() {
    return new Step(object, action, summary, details, risks, operations, probes, List.of());
  }
}
