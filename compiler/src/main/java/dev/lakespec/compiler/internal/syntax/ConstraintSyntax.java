package dev.lakespec.compiler.internal.syntax;

import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@code CHECK}, which has no action, or an {@code EXPECT}. */
public record ConstraintSyntax(
    Name name, Span condition, @Nullable Action action, List<String> notes) {}
