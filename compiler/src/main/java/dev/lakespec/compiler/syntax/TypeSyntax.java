package dev.lakespec.compiler.syntax;

import dev.lakespec.program.source.Span;
import dev.lakespec.program.types.SqlType;
import java.util.List;

/** A type as it was written. */
public sealed interface TypeSyntax {
  Span span();

  /** A type that is not an array, a map or a struct. Spark's parser reads its {@code text}. */
  record Simple(String text, Span span) implements TypeSyntax {}

  /** The type that the query gives to a column which is listed without one. */
  record Given(SqlType type, Span span) implements TypeSyntax {}

  record ArrayOf(TypeSyntax element, Span span) implements TypeSyntax {}

  record MapOf(TypeSyntax key, TypeSyntax value, Span span) implements TypeSyntax {}

  record StructOf(List<ColumnSyntax> fields, Span span) implements TypeSyntax {}
}
