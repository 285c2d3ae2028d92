package dev.lakespec.compiler.model;

import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.types.Column;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A checked unit test.
 *
 * @param at the time at which the clock stands, or null
 * @param loaded the entities between the given and the expected ones, each after those that it
 *     reads
 */
public record UnitTest(
    String name, Span span, @Nullable Instant at, List<Step> steps, List<EntityName> loaded) {
  /** One {@code GIVEN} or {@code EXPECT}. */
  public sealed interface Step {
    Relation table();

    Span span();
  }

  /** {@code columns} are those that the rows have. */
  public record Given(Relation table, Span span, List<Column> columns, Rows rows) implements Step {}

  /** {@code columns} are those that are compared. */
  public record Expect(Relation table, Span span, List<Column> columns, Rows rows)
      implements Step {}

  public record Fails(Relation.Own table, Span span, String rule) implements Step {}

  /** The rows of a step. */
  public sealed interface Rows {}

  /** The SQL of each value, row by row. */
  public record Values(List<List<String>> rows, boolean areConstant) implements Rows {}

  /** {@code positions} says, for each column of the step, which column of the query gives it. */
  public record Selected(Query query, List<Integer> positions) implements Rows {}

  /** {@code format} is null for a file set, which has its own. */
  public record InFile(String path, @Nullable String format) implements Rows {}
}
