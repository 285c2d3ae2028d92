package dev.lakespec.compiler.syntax;

import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A primary, unique or foreign key. Only a foreign key has a {@code target}, and it may leave out
 * {@code targetColumns} to mean the target's primary key.
 */
public record KeySyntax(
    @Nullable Name name,
    KeyKind kind,
    Span keywords,
    List<Name> columns,
    @Nullable DottedName target,
    List<Name> targetColumns)
    implements Item {
  public KeySyntax referringTo(List<Name> referred) {
    return new KeySyntax(name, kind, keywords, columns, target, referred);
  }
}
