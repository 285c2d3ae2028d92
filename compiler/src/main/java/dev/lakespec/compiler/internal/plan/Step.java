package dev.lakespec.compiler.internal.plan;

import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.text.Name;
import java.util.ArrayList;
import java.util.List;

/**
 * What the runtime executes for one change.
 *
 * @param details lines for a reviewer, below the summary
 * @param probes queries over the lake as it is before the plan
 */
public record Step(
    ObjectName object,
    Kind action,
    String summary,
    List<String> details,
    List<Risk> risks,
    List<String> sql,
    List<Probe> probes,
    List<Consent.Need> needs) {
  /** How a step goes about its change. */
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

  /** Consent follows from the action and the risks. */
  static Step of(
      ObjectName object, Kind action, String summary, List<Risk> risks, List<String> sql) {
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
        List.copyOf(sql),
        List.of(),
        List.copyOf(needs));
  }

  Step withDetails(List<String> lines) {
    return new Step(object, action, summary, lines, risks, sql, probes, needs);
  }

  Step withProbes(List<Probe> queries) {
    return new Step(object, action, summary, details, risks, sql, queries, needs);
  }

  Step withoutConsent() {
    return new Step(object, action, summary, details, risks, sql, probes, List.of());
  }
}
