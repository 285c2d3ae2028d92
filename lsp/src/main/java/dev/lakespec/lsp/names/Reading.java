package dev.lakespec.lsp.names;

import dev.lakespec.lsp.scopes.Findings;
import dev.lakespec.lsp.scopes.Mention;
import dev.lakespec.lsp.scopes.Output;
import dev.lakespec.lsp.scopes.Symbol;
import java.util.List;

/**
 * The names in one statement.
 *
 * @param links the columns that the statement's query gives to a table, by name
 */
public record Reading(List<Mention> mentions, List<Link> links, List<Findings.Using> joins) {
  /**
   * A column of a table, and the column of a query that must have the same name.
   *
   * @param isLoaded false for the rows of a test
   */
  public record Link(Symbol.Field column, Output output, boolean isLoaded) {}
}
