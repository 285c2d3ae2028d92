package dev.lakespec.runtime.internal.engine.spark.sandbox;

import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.source.Name;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A rule that rows violate, so that a load fails. */
final class Violation extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Some rows for each violated rule, by its name in lower case. */
  final transient Map<String, Rows> rules;

  private Violation(Map<String, Rows> rules) {
    super(null, null, false, false);
    this.rules = rules;
  }

  /** Runs the guards, and throws if any of them finds a row. */
  static void check(List<BatchOperation.Guard> guards, SandboxSession session) {
    Map<String, Rows> violated = new LinkedHashMap<>();
    guards.forEach(
        guard -> violated.put(Name.key(guard.expectation()), session.query(guard.sql())));
    violated.values().removeIf(Rows::isEmpty);
    if (!violated.isEmpty()) {
      throw new Violation(violated);
    }
  }
}
