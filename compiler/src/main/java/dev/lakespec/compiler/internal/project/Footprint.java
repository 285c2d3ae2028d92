package dev.lakespec.compiler.internal.project;

import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.syntax.ConstraintSyntax;
import dev.lakespec.compiler.syntax.ParsedFile;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.compiler.syntax.Syntax;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.types.Column;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * All that entities which are not downstream of some specs could notice of them. An edit that
 * leaves it the same cannot affect those entities, nor a check that compares unrelated entities, as
 * that for equal locations does.
 *
 * @param words the specs' words and symbols, without comments, queries and the conditions of
 *     expectations and assertions
 * @param traits what those queries and conditions make of each entity
 */
public record Footprint(List<List<String>> words, List<Traits> traits) {
  /**
   * A check or a file that is about several unrelated entities may use of a query only what this
   * has, or the manifest.
   */
  record Traits(
      EntityName name,
      EntityKind kind,
      Map<String, Column> columns,
      Map<String, List<Origin>> origins,
      List<List<Object>> reads,
      boolean exceedsDltExpectations) {}

  /** The footprint of the specs with these paths, in a project without errors. */
  public static Footprint of(Syntax syntax, Model model, Set<String> paths) {
    return new Footprint(
        syntax.files().stream()
            .filter(file -> paths.contains(file.file().path()))
            .map(Footprint::wordsOf)
            .toList(),
        model.entities().values().stream()
            .filter(entity -> paths.contains(SpecGraphs.pathOf(entity)))
            .map(
                entity ->
                    new Traits(
                        entity.name(),
                        entity.kind(),
                        entity.lineage().columns(),
                        entity.lineage().origins(),
                        entity.reads().stream()
                            .map(
                                read ->
                                    List.<Object>of(read.relation(), read.mode(), read.options()))
                            .toList(),
                        entity.exceedsDltExpectations()))
            .toList());
  }

  private static List<String> wordsOf(ParsedFile file) {
    String text = file.file().text();
    StringBuilder rest = new StringBuilder();
    int done = 0;
    for (Span sql : file.statements().stream().flatMap(Footprint::sqlOf).sorted().toList()) {
      rest.append(text, done, sql.start()).append("\n?\n");
      done = sql.end();
    }
    return SqlScanner.tokens(rest + text.substring(done)).all().stream()
        .filter(Token::isCode)
        .map(Token::text)
        .toList();
  }

  private static Stream<Span> sqlOf(Statement statement) {
    if (statement instanceof Statement.Entity entity) {
      return Stream.concat(
          Stream.ofNullable(entity.query()),
          entity.constraints().stream()
              .filter(each -> each.action() != null)
              .map(ConstraintSyntax::condition));
    }
    return statement instanceof Statement.Assertion assertion
        ? Stream.of(assertion.condition())
        : Stream.empty();
  }
}
