package dev.lakespec.compiler.syntax;

/** One item in the list of an entity or of a group of columns. */
public sealed interface Item
    permits ColumnSyntax, ConstraintSyntax, KeySyntax, RepairSyntax, Item.Like {
  /** {@code LIKE source [AS STRING]}. */
  record Like(DottedName source, boolean asString) implements Item {}
}
