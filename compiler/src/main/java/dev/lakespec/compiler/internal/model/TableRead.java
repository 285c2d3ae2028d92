package dev.lakespec.compiler.internal.model;

import dev.lakespec.compiler.internal.text.Span;

/**
 * One table in the {@code FROM} of a query. Its name runs from {@code start} to {@code end} of the
 * query's text.
 *
 * @param aliasAt where an alias must go if the name is replaced by another, or -1 if none is needed
 */
public record TableRead(
    Relation relation, boolean stream, Span span, int start, int end, int aliasAt) {}
