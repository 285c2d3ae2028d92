package dev.lakespec.compiler.syntax;

import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import java.util.List;

/** The statements of a file, and the warnings that its comments silence. */
public record ParsedFile(SourceFile file, List<Statement> statements, List<Allowance> allowances) {
  /** A {@code -- lakespec: allow CODE} comment, and the statement below it. */
  public record Allowance(String code, Span statement) {}
}
