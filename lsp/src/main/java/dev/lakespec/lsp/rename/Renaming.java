package dev.lakespec.lsp.rename;

import dev.lakespec.lsp.names.Edit;
import dev.lakespec.lsp.scopes.Symbol;
import java.util.List;
import java.util.Set;

/**
 * The edits of a rename, and what it changes in the project's tables.
 *
 * @param symbols all that get the new name
 * @param newName for a table, with its layer
 * @param earlierHints the old names of the hints that were there already
 */
public record Renaming(
    List<Edit> edits, Set<Symbol> symbols, String newName, List<String> earlierHints) {}
