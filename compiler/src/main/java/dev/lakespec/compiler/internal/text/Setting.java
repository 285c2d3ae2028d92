package dev.lakespec.compiler.internal.text;

/** One {@code key = value} of a list, such as {@code TBLPROPERTIES}. */
public record Setting(Literal key, Literal value) {}
