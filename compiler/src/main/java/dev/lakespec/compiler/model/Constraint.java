package dev.lakespec.compiler.model;

import dev.lakespec.program.load.Action;
import dev.lakespec.program.source.Span;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A {@code CHECK}, which has no action, or an expectation.
 *
 * @param condition SQL with its macros inlined
 * @param columns the names of the columns that the condition uses, in lower case
 * @param implied whether the constraint follows from {@code CONFORM} or {@code MERGE BY}, instead
 *     of being written by the author
 */
public record Constraint(
    String name,
    Span span,
    String condition,
    @Nullable Action action,
    Set<String> columns,
    List<String> notes,
    boolean implied) {}
