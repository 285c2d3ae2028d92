package dev.lakespec.lsp.scopes;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;

/**
 * One place at which a symbol is named. In a template's instance, the span is in the expanded text.
 */
public record Mention(Span span, Symbol symbol, Role role) {
  /** What the name does there. */
  public enum Role {
    DEFINES,
    USES,
    /** A table's name before a column, as in {@code orders.id}. */
    QUALIFIES,
    /** A table's name as a string, in {@code table_changes}. */
    IN_STRING,
    /** A bare argument of {@code struct}, which also names the field. */
    NAMES_FIELD,
    /** A bare argument of {@code arrays_zip}, which also names a field and cannot have an alias. */
    ZIPPED,
    /** A column under the {@code *} of {@code struct(*)}. The span is that of the star. */
    UNDER_STAR,
    /** A column of {@code USING}, which is mentioned once for each side. */
    JOINS
  }

  public Mention(Name name, Symbol symbol, Role role) {
    this(name.span(), symbol, role);
  }
}
