package dev.lakespec.compiler.syntax;

import dev.lakespec.program.source.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column or a struct field. The columns of a view have no type. */
public record ColumnSyntax(
    Name name, @Nullable TypeSyntax type, Clauses options, List<String> notes) {}
