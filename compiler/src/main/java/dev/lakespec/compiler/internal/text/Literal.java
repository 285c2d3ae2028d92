package dev.lakespec.compiler.internal.text;

/** The value of a string, number or word, and where it was written. */
public record Literal(String value, Span span) {}
