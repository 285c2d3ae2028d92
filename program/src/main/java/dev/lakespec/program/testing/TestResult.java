package dev.lakespec.program.testing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How one unit test went. A test stops after the first batch that has a problem. */
public record TestResult(String name, String place, List<Problem> problems, Duration took) {
  public boolean passed() {
    return problems.isEmpty();
  }

  /** Something that fails a test. */
  public sealed interface Problem {
    /** The file and line of the step, or else of the test. */
    String place();
  }

  /** A load that failed and should not have, or the reverse. */
  public record Failure(String place, LakeFailure failure) implements Problem {}

  /**
   * A table whose rows are not the expected ones.
   *
   * @param same how many rows are as expected
   * @param missing the expected rows that the table lacks
   * @param unexpected the table's rows that were not expected
   */
  public record Mismatch(String place, String table, int same, Rows missing, Rows unexpected)
      implements Problem {
    /** Compares rows as multisets. Empty if they are equal. */
    public static Optional<Mismatch> between(TestCase.Expect step, Rows expected, Rows actual) {
      Map<List<JsonNode>, Integer> wanted = new LinkedHashMap<>();
      expected.values().forEach(row -> wanted.merge(row, 1, Integer::sum));
      List<List<JsonNode>> unexpected = new ArrayList<>();
      for (List<JsonNode> row : actual.values()) {
        if (wanted.merge(row, -1, Integer::sum) < 0) {
          unexpected.add(row);
        }
      }
      List<List<JsonNode>> missing = new ArrayList<>();
      wanted.forEach((row, count) -> missing.addAll(Collections.nCopies(Math.max(0, count), row)));
      return missing.isEmpty() && unexpected.isEmpty()
          ? Optional.empty()
          : Optional.of(
              new Mismatch(
                  step.place(),
                  step.table(),
                  expected.values().size() - missing.size(),
                  new Rows(actual.columns(), missing),
                  new Rows(actual.columns(), unexpected)));
    }
  }
}
