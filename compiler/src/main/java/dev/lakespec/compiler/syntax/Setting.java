package dev.lakespec.compiler.syntax;

/** One {@code key = value} of a list, such as {@code TBLPROPERTIES}. */
public record Setting(Literal key, Literal value) {}
