package dev.lakespec.program.testing;

import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The unit tests of a project.
 *
 * @param settings the environment's Spark settings that can change what a query gives. None of them
 *     names a place or holds a secret
 */
public record TestSuite(Map<String, String> settings, List<TestCase> tests) {
  private static final Pattern OF_QUERIES =
      Pattern.compile(
          "spark\\.sql\\.(session\\.timeZone|ansi\\..*|legacy\\..*|mapKeyDedupPolicy|storeAssignmentPolicy|decimalOperations\\..*|function\\..*|timestampType|.*RebaseModeInRead|streaming\\.statefulOperator\\..*|streaming\\.multipleWatermarkPolicy)");

  public TestSuite {
    settings =
        settings.entrySet().stream()
            .filter(each -> OF_QUERIES.matcher(each.getKey()).matches())
            .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
