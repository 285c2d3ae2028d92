package dev.lakespec.compiler.internal.plan;

import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.text.Name;
import java.util.List;

/**
 * What the runtime executes for one change.
 *
 * @param probes queries over the lake as it is before the plan
 */
public record Step(
    ObjectName object,
    Kind action,
    String summary,
    List<Risk> risks,
    List<String> sql,
    List<Probe> probes) {
  /** How a step goes about its change. */
  public enum Kind {
    CREATE,
    ADOPT,
    ALTER,
    DROP;

    public String id() {
      return Name.key(name());
    }
  }

  /** A query for a few of the rows that would make the step fail. */
  public record Probe(String sql, String problem, String hint) {}

  Step(ObjectName object, Kind action, String summary, List<Risk> risks, List<String> sql) {
    this(object, action, summary, risks, sql, List.of());
  }
}
