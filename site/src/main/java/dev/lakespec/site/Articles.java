package dev.lakespec.site;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.model.Assertion;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Feeder;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.model.UnitTest;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.compiler.syntax.Syntax;
import dev.lakespec.compiler.syntax.TestStep;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.stored.GeneratedFile;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Lists;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the pages of what a spec declares besides its tables. */
final class Articles {
  private final Model model;
  private final Syntax syntax;
  private final Nodes nodes;
  private final Map<String, String> generated;

  Articles(Model model, Syntax syntax, Nodes nodes, Map<String, String> generated) {
    this.model = model;
    this.syntax = syntax;
    this.nodes = nodes;
    this.generated = generated;
  }

  List<Article> all() {
    Map<String, Statement.Assertion> assertions =
        statements(Statement.Assertion.class)
            .collect(toMap(each -> each.name().key(), each -> each));
    Map<String, Statement.Test> tests =
        statements(Statement.Test.class).collect(toMap(each -> each.name().key(), each -> each));
    return Stream.of(
            model.assertions().stream()
                .map(each -> assertion(each, requireNonNull(assertions.get(each.name())))),
            model.tests().stream()
                .map(each -> test(each, requireNonNull(tests.get(Name.key(each.name()))))),
            model.entities().values().stream()
                .flatMap(
                    entity ->
                        entity.feeders().stream()
                            .filter(flow -> !flow.name().isEmpty())
                            .map(flow -> flow(entity, flow))),
            statements(Statement.PrivateView.class).map(this::privateView),
            instances())
        .flatMap(articles -> articles)
        .toList();
  }

  private <T extends Statement> Stream<T> statements(Class<T> kind) {
    return syntax.statements().stream().filter(kind::isInstance).map(kind::cast);
  }

  private static Article article(
      Article.Kind kind,
      String name,
      String id,
      List<String> notes,
      List<Fact> facts,
      Map<String, String> code,
      List<Node> tables,
      List<Use> uses) {
    String comment =
        notes.stream().map(note -> note.replaceFirst("^--\\s*", "")).collect(joining("\n"));
    return new Article(
        kind,
        name,
        "entities/" + kind.label.replace(' ', '-') + "-" + id + ".html",
        comment,
        Fact.withValues(facts),
        Script.of(code),
        tables,
        uses);
  }

  private List<Node> nodesOf(Stream<Relation> tables) {
    return tables.map(table -> Name.key(table.toString())).distinct().map(nodes::exactly).toList();
  }

  private static Fact linked(String label, List<Node> tables) {
    return new Fact(label, tables.stream().map(Node::link).toList());
  }

  private static String textOf(Span sql) {
    return (" ".repeat(sql.column() - 1) + sql.text())
        .replaceFirst("^\\s*\\n", "")
        .stripTrailing()
        .stripIndent();
  }

  private Article assertion(Assertion assertion, Statement.Assertion written) {
    List<Node> read = nodesOf(assertion.query().reads().stream().map(TableRead::relation));
    return article(
        Article.Kind.ASSERTION,
        assertion.name(),
        assertion.name(),
        assertion.notes(),
        List.of(
            Fact.definedAt(written.name().span()),
            linked("Reads", read),
            Fact.of("If it is violated", assertion.fails() ? "the run fails" : "the run warns")),
        Map.of("Condition", textOf(written.condition())),
        read,
        Use.by(assertion));
  }

  private Article test(UnitTest test, Statement.Test written) {
    Map<Boolean, List<UnitTest.Step>> given =
        test.steps().stream().collect(Collectors.partitioningBy(UnitTest.Given.class::isInstance));
    Function<Boolean, List<Node>> tables =
        isGiven -> nodesOf(requireNonNull(given.get(isGiven)).stream().map(UnitTest.Step::table));
    List<Node> loaded = test.loaded().stream().map(name -> nodes.exactly(name.toString())).toList();
    return article(
        Article.Kind.TEST,
        test.name(),
        Name.key(test.name()),
        List.of(),
        List.of(
            Fact.definedAt(written.name().span()),
            linked("Gives rows to", tables.apply(true)),
            linked("Loads", loaded),
            linked("Expects rows of", tables.apply(false)),
            Fact.of("Clock", test.at() == null ? "" : test.at().toString())),
        Map.of("Steps", written.steps().stream().map(Articles::textOf).collect(joining("\n"))),
        Stream.of(tables.apply(true), loaded, tables.apply(false)).flatMap(List::stream).toList(),
        List.of());
  }

  private static String textOf(TestStep step) {
    return step instanceof TestStep.Given given
        ? "GIVEN " + step.table() + textOf(given.columns(), given.rows())
        : "EXPECT "
            + step.table()
            + (step instanceof TestStep.Expect expect
                ? textOf(expect.columns(), expect.rows())
                : " FAILS " + ((TestStep.Fails) step).rule().text());
  }

  private static String textOf(List<Name> columns, TestStep.Rows rows) {
    String listed =
        columns.isEmpty()
            ? ""
            : " (" + Quote.names(columns.stream().map(Name::text).toList()) + ")";
    if (rows instanceof TestStep.Rows.Values values) {
      return listed
          + (values.rows().isEmpty()
              ? " NO ROWS"
              : values.rows().stream()
                  .map(row -> "(" + row.text() + ")")
                  .collect(joining(",\n  ", " VALUES\n  ", "")));
    }
    return listed
        + (rows instanceof TestStep.Rows.Query query
            ? " AS " + SqlFormat.block(List.of(textOf(query.sql())))
            : " FILE " + Quote.string(((TestStep.Rows.File) rows).path().value()));
  }

  private Article flow(Entity entity, Feeder flow) {
    Node into = nodes.exactly(entity.name().toString());
    List<Node> read = nodesOf(flow.query().reads().stream().map(TableRead::relation));
    Map<String, String> code = new LinkedHashMap<>(Map.of("Query", flow.query().text()));
    String load = GeneratedFile.pathOfLoad(entity.name(), flow.name());
    Optional.ofNullable(generated.get(load)).ifPresent(sql -> code.put(load, sql));
    return article(
        Article.Kind.FLOW,
        flow.name(),
        entity.name() + "." + flow.name(),
        flow.notes(),
        List.of(
            Fact.definedAt(flow.span()),
            linked("Feeds", List.of(into)),
            linked("Reads", read),
            Fact.of("Runs", flow.once() ? "once" : "in every run")),
        code,
        Lists.plus(read, into),
        List.of());
  }

  private Article privateView(Statement.PrivateView view) {
    String name = String.join(".", view.name().keys());
    return article(
        Article.Kind.PRIVATE_VIEW,
        name,
        name,
        List.of(
            "It is no object of the lake. Its query is written out in each query that reads it."),
        List.of(Fact.definedAt(view.name().span())),
        Map.of("Query", textOf(view.query())),
        List.of(),
        List.of());
  }

  /** One for each USE that an author wrote outside a template. */
  private Stream<Article> instances() {
    Map<String, Statement.Template> templates =
        statements(Statement.Template.class)
            .collect(toMap(each -> each.name().key(), each -> each));
    Map<Span, List<Node>> given =
        nodes.all().stream()
            .filter(node -> node.entity() != null)
            .collect(groupingBy(node -> requireNonNull(node.entity()).span().trail().get(0)));
    Set<String> ids = new HashSet<>();
    return statements(Statement.Use.class)
        .filter(use -> use.whole().file().origin() == null)
        .map(
            use -> {
              Statement.Template template = requireNonNull(templates.get(use.template().key()));
              List<Node> entities = given.getOrDefault(use.whole(), List.of());
              String name =
                  template.name().text()
                      + use.arguments().stream()
                          .limit(1)
                          .map(
                              first ->
                                  Display.shortened(
                                      first.text().strip().replaceAll("\\s+", " "), 40))
                          .collect(joining("", "(", use.arguments().size() > 1 ? ", …)" : ")"));
              Map<String, String> code = new LinkedHashMap<>(Map.of("Use", use.whole().text()));
              code.put("Template", template.whole().text().strip());
              String id = Marks.digest(use.whole().text());
              return article(
                  Article.Kind.INSTANCE,
                  name,
                  ids.add(id) ? id : Marks.digest(use.whole().toString()),
                  List.of(),
                  List.of(
                      Fact.definedAt(use.template().span()),
                      Fact.of(
                          "Template",
                          template.name().text()
                              + ", in "
                              + template.name().span().written().file().path()),
                      linked("Gives", entities)),
                  code,
                  entities,
                  List.of());
            });
  }
}
