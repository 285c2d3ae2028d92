package dev.lakespec.compiler.internal.analysis.references;

import dev.lakespec.compiler.internal.text.Tokens;
import java.util.List;
import java.util.SortedMap;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** A query that Spark's parser took, with the tables that it names in the order of its text. */
public record ParsedQuery(
    Tokens sql, LogicalPlan plan, List<Reference> references, List<Wildcard> wildcards) {
  /**
   * A table's name in a query. The names of CTEs are none.
   *
   * @param alias what the query calls it, if not by its own name
   * @param aliasAfter the token after which an alias would stand
   * @param options its {@code WITH (...)}
   */
  public record Reference(
      List<String> name,
      boolean stream,
      int first,
      int last,
      @Nullable String alias,
      int aliasAfter,
      SortedMap<String, String> options,
      boolean timeTravel) {}

  /**
   * A {@code *}, at token {@code at}.
   *
   * @param covers the tables whose own columns it stands for
   * @param alone whether nothing else is in its {@code FROM}
   */
  public record Wildcard(int at, List<Reference> covers, boolean alone) {}
}
