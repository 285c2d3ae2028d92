package dev.lakespec.compiler.internal.syntax;

import dev.lakespec.compiler.internal.text.DottedName;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A key. Only a foreign one has a {@code target}. */
public record KeySyntax(
    @Nullable Name name,
    Kind kind,
    Span keywords,
    List<Name> columns,
    @Nullable DottedName target,
    List<Name> targetColumns) {
  /** The three kinds of key. */
  public enum Kind {
    PRIMARY,
    UNIQUE,
    FOREIGN
  }
}
