package dev.lakespec.compiler.model;

import dev.lakespec.program.source.Span;
import dev.lakespec.program.types.Column;
import java.util.List;

/**
 * {@code REFRESH BY}: a run replaces only the rows whose {@code columns} have a value that a
 * changed input row had or has.
 *
 * @param columns with the types that the query gives them
 * @param followed the tables whose changes can be followed. A change in any other input recomputes
 *     all rows
 */
public record PartialRefresh(Span span, List<Column> columns, List<Followed> followed) {
  /**
   * A table whose changes are followed.
   *
   * @param values for each read of the table, the SQL that gives each of the columns from one of
   *     its rows
   */
  public record Followed(Relation table, List<List<String>> values) {}
}
