package dev.lakespec.compiler.internal.front.parse;

import dev.lakespec.compiler.syntax.TestStep;
import dev.lakespec.grammar.LakeParser;
import dev.lakespec.program.source.Span;
import java.util.List;

/** Turns the parse tree of a test's step into the syntax tree. */
final class TestSteps {
  private TestSteps() {}

  static TestStep of(LakeParser.TestStepContext step) {
    if (step instanceof LakeParser.GivenContext given) {
      return new TestStep.Given(
          Leaves.dottedName(given.dottedName()),
          Leaves.listed(given.names()),
          rows(given.testRows()));
    } else if (step instanceof LakeParser.ExpectRowsContext expect) {
      return new TestStep.Expect(
          Leaves.dottedName(expect.dottedName()),
          Leaves.listed(expect.names()),
          rows(expect.testRows()));
    }
    LakeParser.ExpectFailureContext fails = (LakeParser.ExpectFailureContext) step;
    return new TestStep.Fails(Leaves.dottedName(fails.dottedName()), Leaves.name(fails.name()));
  }

  private static TestStep.Rows rows(LakeParser.TestRowsContext rows) {
    if (rows.FILE() != null) {
      return new TestStep.Rows.File(Leaves.string(rows.string()));
    }
    List<Span> parts = rows.expression().stream().map(Leaves::inside).toList();
    return rows.AS() != null
        ? new TestStep.Rows.Query(parts.get(0))
        : new TestStep.Rows.Values(parts);
  }
}
