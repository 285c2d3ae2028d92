package dev.lakespec.compiler.syntax;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import java.util.List;

/** One {@code GIVEN} or {@code EXPECT} of a test, as it was written. */
public sealed interface TestStep {
  DottedName table();

  /** {@code columns} is empty if the rows have all columns. */
  record Given(DottedName table, List<Name> columns, Rows rows) implements TestStep {}

  /** {@code columns} is empty if all columns are compared. */
  record Expect(DottedName table, List<Name> columns, Rows rows) implements TestStep {}

  record Fails(DottedName table, Name rule) implements TestStep {}

  /** The rows of a step. */
  sealed interface Rows {
    /** Each span is the inside of one row's parentheses. {@code NO ROWS} has none. */
    record Values(List<Span> rows) implements Rows {}

    record Query(Span sql) implements Rows {}

    record File(Literal path) implements Rows {}
  }
}
