package dev.lakespec.compiler.syntax;

import dev.lakespec.program.source.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column or a struct field. A column that is listed without a type keeps the one that its query
 * gives.
 */
public record ColumnSyntax(
    Name name, @Nullable TypeSyntax type, Clauses options, List<String> notes) implements Item {}
