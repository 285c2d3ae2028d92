package dev.lakespec.compiler.model;

import java.util.List;
import java.util.Map;

/**
 * A condition over whole tables.
 *
 * @param query a query whose single value is TRUE if the assertion holds
 * @param origins those of that value
 * @param fails whether a violation fails the run
 */
public record Assertion(
    String name,
    Query query,
    List<Origin> origins,
    boolean fails,
    List<String> notes,
    List<Evidence> evidence) {
  /**
   * A query that has rows only if one part of the condition does not hold. The rows show why.
   *
   * @param origins those of each of its columns, by the column's name in lower case
   */
  public record Evidence(Query query, Map<String, List<Origin>> origins) {}
}
