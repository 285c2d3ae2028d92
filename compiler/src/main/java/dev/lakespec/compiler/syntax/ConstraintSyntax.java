package dev.lakespec.compiler.syntax;

import dev.lakespec.program.load.Action;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@code CHECK} or an {@code EXPECT}. The action is null for a {@code CHECK}. */
public record ConstraintSyntax(
    Name name, Span condition, @Nullable Action action, List<String> notes) implements Item {}
