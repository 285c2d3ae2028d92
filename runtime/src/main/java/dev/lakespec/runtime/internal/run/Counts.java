package dev.lakespec.runtime.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.load.Expectation;
import dev.lakespec.program.result.Rows;
import dev.lakespec.runtime.report.Outcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;

/** Reads the counts of expectations from the one row of a counting query. */
final class Counts {
  private Counts() {}

  /**
   * Reads a row whose first value is the total number of rows, and whose expectation counts start
   * at the index {@code first}.
   */
  static List<Outcome.Count> of(List<Expectation> expectations, List<JsonNode> row, int first) {
    List<Outcome.Count> counts = new ArrayList<>();
    PrimitiveIterator.OfLong values =
        row.stream().skip(first).mapToLong(JsonNode::asLong).iterator();
    for (Expectation expectation : expectations) {
      long value = values.nextLong();
      counts.add(
          expectation.implied()
              ? new Outcome.Count(expectation, row.get(0).asLong() - value, value, 0)
              : new Outcome.Count(expectation, value, values.nextLong(), values.nextLong()));
    }
    return counts;
  }

  /**
   * Reads counts that were saved by an earlier run, possibly under an earlier spec. They are
   * matched to the expectations by name, and an expectation with no saved count is left out.
   */
  static List<Outcome.Count> byName(List<Expectation> expectations, Rows counts) {
    Map<String, Long> values = new HashMap<>();
    List<JsonNode> row = counts.values().get(0);
    IntStream.range(0, row.size())
        .forEach(at -> values.put(counts.columns().get(at), row.get(at).asLong()));
    List<Outcome.Count> found = new ArrayList<>();
    for (Expectation expectation : expectations) {
      Long failed = values.get(expectation.name() + "_failed");
      long nulls = values.getOrDefault(expectation.name() + "_null", 0L);
      if (failed != null) {
        found.add(
            new Outcome.Count(expectation, row.get(0).asLong() - failed - nulls, failed, nulls));
      }
    }
    return found;
  }

  /** The number of rows that each repair changed, by its name. */
  static Map<String, Long> ofRepairs(Rows counts) {
    Map<String, Long> changed = new LinkedHashMap<>();
    for (int at = 0; at < counts.columns().size(); at++) {
      String name = counts.columns().get(at);
      if (name.endsWith(BatchOperation.Count.REPAIRED)) {
        changed.put(
            name.substring(0, name.length() - BatchOperation.Count.REPAIRED.length()),
            counts.values().get(0).get(at).asLong());
      }
    }
    return changed;
  }

  static Outcome.Count sum(Outcome.Count one, Outcome.Count other) {
    return new Outcome.Count(
        one.expectation(),
        one.passed() + other.passed(),
        one.failed() + other.failed(),
        one.nulls() + other.nulls());
  }
}
