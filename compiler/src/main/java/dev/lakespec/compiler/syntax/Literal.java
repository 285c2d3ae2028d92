package dev.lakespec.compiler.syntax;

import dev.lakespec.program.source.Span;

/** The value of a string, number or word, and where it was written. */
public record Literal(String value, Span span) {}
