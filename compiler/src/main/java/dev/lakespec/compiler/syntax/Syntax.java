package dev.lakespec.compiler.syntax;

import dev.lakespec.program.names.EntityName;
import java.util.List;
import java.util.Map;

/**
 * The statements of a whole project.
 *
 * @param statements those of the files, those that templates gave, and the macros and functions of
 *     imported libraries
 * @param entities each entity with its flows, and with {@code LIKE} written out
 */
public record Syntax(
    List<ParsedFile> files,
    List<Statement> statements,
    Map<EntityName, Statement.Entity> entities) {
  public static final Syntax EMPTY = new Syntax(List.of(), List.of(), Map.of());
}
