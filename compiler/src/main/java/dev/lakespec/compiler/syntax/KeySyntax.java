package dev.lakespec.compiler.syntax;

import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A primary, unique or foreign key. Only a foreign key has a {@code target}. */
public record KeySyntax(
    @Nullable Name name,
    KeyKind kind,
    Span keywords,
    List<Name> columns,
    @Nullable DottedName target,
    List<Name> targetColumns) {}
