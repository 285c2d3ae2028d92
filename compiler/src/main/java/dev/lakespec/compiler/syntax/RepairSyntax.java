package dev.lakespec.compiler.syntax;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import java.util.List;

/** A {@code REPAIR}. */
public record RepairSyntax(
    Name name, Span condition, List<Assignment> assignments, List<String> notes) implements Item {
  /** One {@code column = (value)}. */
  public record Assignment(Name column, Span value) {}
}
