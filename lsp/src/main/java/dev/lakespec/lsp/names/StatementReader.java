package dev.lakespec.lsp.names;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.Clauses;
import dev.lakespec.compiler.syntax.ColumnSyntax;
import dev.lakespec.compiler.syntax.DottedName;
import dev.lakespec.compiler.syntax.Item;
import dev.lakespec.compiler.syntax.Items;
import dev.lakespec.compiler.syntax.KeySyntax;
import dev.lakespec.compiler.syntax.RepairSyntax;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.compiler.syntax.TestStep;
import dev.lakespec.compiler.syntax.TypeSyntax;
import dev.lakespec.lsp.scopes.Expressions;
import dev.lakespec.lsp.scopes.Findings;
import dev.lakespec.lsp.scopes.Mention;
import dev.lakespec.lsp.scopes.Output;
import dev.lakespec.lsp.scopes.Queries;
import dev.lakespec.lsp.scopes.Scope;
import dev.lakespec.lsp.scopes.Source;
import dev.lakespec.lsp.scopes.Symbol;
import dev.lakespec.lsp.scopes.Term;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves the names in one statement. */
final class StatementReader {
  private static final List<Clause<List<Name>>> LISTS_OF_COLUMNS =
      List.of(Clause.PARTITIONED_BY, Clause.REFRESH_BY, Clause.BLOOMFILTER);
  private static final Pattern IMPLIED_RULE = Pattern.compile("(?i)(.+)_(converts|not_null)");

  private final Names names;
  private final Findings found;
  private final List<Reading.Link> links = new ArrayList<>();

  private StatementReader(Names names, @Nullable String layer) {
    this.names = names;
    this.found = names.findings(layer, -1);
  }

  static Reading read(Statement statement, Names names) {
    DottedName entity =
        statement instanceof Statement.Entity table
            ? table.name()
            : statement instanceof Statement.Flow flow
                ? flow.entity()
                : statement instanceof Statement.PrivateView view ? view.name() : null;
    StatementReader reader =
        new StatementReader(names, entity == null ? null : entity.keys().get(0));
    reader.visit(statement);
    return reader.result();
  }

  /** Of a statement that does not parse, only the query is read. */
  static Reading read(Draft draft, Names names) {
    StatementReader reader = new StatementReader(names, draft.layer());
    if (!draft.query().isEmpty() && draft.layer() != null && !draft.is("flow")) {
      reader.found.add(
          Term.spanOf(draft.name()),
          new Symbol.Table(String.join(".", draft.entity())),
          Mention.Role.DEFINES);
    }
    new Queries(reader.found).walk(draft.query());
    return reader.result();
  }

  /** An alias that ends up as the name of a table's column becomes that column's symbol. */
  private Reading result() {
    Set<Symbol> defined =
        found.mentions().stream()
            .filter(each -> each.role() == Mention.Role.DEFINES)
            .map(Mention::symbol)
            .collect(toSet());
    Map<Symbol, Symbol> same = new HashMap<>();
    links.removeIf(
        link ->
            link.output().symbol() instanceof Symbol.Local
                && defined.contains(link.output().symbol())
                && same.putIfAbsent(link.output().symbol(), link.column()) == null);
    return new Reading(
        found.mentions().stream()
            .map(
                each ->
                    new Mention(
                        each.span(), same.getOrDefault(each.symbol(), each.symbol()), each.role()))
            .toList(),
        links,
        found.joins());
  }

  private void visit(Statement statement) {
    if (statement instanceof Statement.Entity entity) {
      entity(entity);
    } else if (statement instanceof Statement.Flow flow) {
      table(flow.entity()).ifPresent(table -> query(flow.query(), table, true));
    } else if (statement instanceof Statement.PrivateView view) {
      declareTable(view.name());
      new Queries(found).walk(Term.of(view.query()));
    } else if (statement instanceof Statement.External external) {
      String table = declareTable(external.name());
      external.columns().forEach(column -> declareColumn(table, List.of(), column));
    } else if (statement instanceof Statement.Assertion assertion) {
      expression(assertion.condition(), Scope.of(List.of()));
    } else if (statement instanceof Statement.Test test) {
      test.steps().forEach(this::step);
    } else if (statement instanceof Statement.Macro macro) {
      mention(macro.name(), Symbol.Kind.FUNCTION, Mention.Role.DEFINES);
      expression(macro.body(), Scope.of(parameters(macro.parameters())));
    } else if (statement instanceof Statement.ExternalFunction function) {
      found.add(
          function.name().span(),
          new Symbol.Declared(Symbol.Kind.FUNCTION, Name.key(function.name().toString())),
          Mention.Role.DEFINES);
    } else if (statement instanceof Statement.Template template) {
      template(template);
    } else if (statement instanceof Statement.Use use) {
      mention(use.template(), Symbol.Kind.TEMPLATE, Mention.Role.USES);
    } else if (statement instanceof Statement.ColumnGroup group) {
      mention(group.name(), Symbol.Kind.GROUP, Mention.Role.DEFINES);
      likes(group.items());
    } else if (statement instanceof Statement.Layer declared) {
      mention(declared.name(), Symbol.Kind.LAYER, Mention.Role.DEFINES);
      declared
          .clauses()
          .list(Clause.READS)
          .forEach(read -> mention(read, Symbol.Kind.LAYER, Mention.Role.USES));
    }
  }

  private void mention(Name name, Symbol.Kind kind, Mention.Role role) {
    found.add(name.span(), new Symbol.Declared(kind, name.key()), role);
  }

  private List<Output> parameters(List<Name> declared) {
    List<Output> parameters = declared.stream().map(name -> Output.local(name, null)).toList();
    declared.forEach(
        name -> found.add(name.span(), new Symbol.Local(name.span()), Mention.Role.DEFINES));
    return parameters;
  }

  private void template(Statement.Template template) {
    mention(template.name(), Symbol.Kind.TEMPLATE, Mention.Role.DEFINES);
    Span body = template.body();
    for (Output parameter : parameters(template.parameters())) {
      Pattern.compile("(?i)(?<=\\{)" + Pattern.quote(parameter.name()) + "(?=})")
          .matcher(body.text())
          .results()
          .forEach(
              place ->
                  found.add(
                      new Span(
                          body.file(), body.start() + place.start(), body.start() + place.end()),
                      parameter.symbol(),
                      Mention.Role.USES));
    }
  }

  private String declareTable(DottedName name) {
    String table = String.join(".", name.keys());
    found.add(name.span(), new Symbol.Table(table), Mention.Role.DEFINES);
    return table;
  }

  private void declareColumn(String table, List<String> parent, ColumnSyntax column) {
    List<String> path = Lists.plus(parent, column.name().key());
    found.add(column.name().span(), new Symbol.Field(table, path), Mention.Role.DEFINES);
    if ((column.type() instanceof TypeSyntax.ArrayOf array ? array.element() : column.type())
        instanceof TypeSyntax.StructOf struct) {
      struct.fields().forEach(field -> declareColumn(table, path, field));
    }
  }

  /** Notes a table that is named, and returns the name of its entity. */
  private Optional<String> table(DottedName name) {
    Optional<Symbol> symbol = found.tables().find(name.keys()).map(Source::symbol);
    symbol.ifPresent(each -> found.add(name.span(), each, Mention.Role.USES));
    return symbol.map(each -> ((Symbol.Table) each).name());
  }

  private void columns(String table, List<Name> listed) {
    listed.forEach(
        name -> found.add(name.span(), new Symbol.Field(table, name.key()), Mention.Role.USES));
  }

  private void expression(Span sql, Scope scope) {
    new Expressions(found).walk(Term.of(sql), scope);
  }

  private void query(Span sql, String table, boolean isLoaded) {
    List<Output> outputs = new Queries(found).walk(Term.of(sql));
    if (!names.renamesByPosition(table) || !isLoaded) {
      outputs.forEach(
          output ->
              links.add(
                  new Reading.Link(new Symbol.Field(table, output.name()), output, isLoaded)));
    }
  }

  private void likes(Items items) {
    for (Item item : items.all()) {
      if (item instanceof Item.Like like) {
        Symbol group = new Symbol.Declared(Symbol.Kind.GROUP, Name.key(like.source().toString()));
        if (names.declarationOf(group).isPresent()) {
          found.add(like.source().span(), group, Mention.Role.USES);
        } else {
          table(like.source());
        }
      }
    }
  }

  private void entity(Statement.Entity written) {
    String table = declareTable(written.name());
    likes(written.items());
    written.clauses().get(Clause.TO_TABLE).ifPresent(this::table);
    if (written.query() != null) {
      query(written.query(), table, true);
    }
    Items items = names.entity(table).orElse(written).items();
    Scope row = Scope.of(names.rowOf(table));
    for (ColumnSyntax column : items.columns()) {
      declareColumn(table, List.of(), column);
      // A BACKFILL is left out: it reads the columns of an earlier spec.
      Stream.of(Clause.DEFAULT, Clause.GENERATED, Clause.MASK)
          .forEach(option -> column.options().get(option).ifPresent(sql -> expression(sql, row)));
    }
    items.constraints().forEach(constraint -> expression(constraint.condition(), row));
    for (KeySyntax key : items.keys()) {
      columns(table, key.columns());
      Optional.ofNullable(key.target())
          .flatMap(this::table)
          .ifPresent(target -> columns(target, key.targetColumns()));
    }
    for (RepairSyntax repair : items.repairs()) {
      expression(repair.condition(), row);
      columns(table, repair.assignments().stream().map(RepairSyntax.Assignment::column).toList());
      repair.assignments().forEach(set -> expression(set.value(), row));
    }
    clauses(table, written.clauses(), row);
  }

  private void clauses(String table, Clauses clauses, Scope row) {
    LISTS_OF_COLUMNS.forEach(clause -> columns(table, clauses.list(clause)));
    Stream.of(Clause.CLUSTER_BY, Clause.ZORDER_BY)
        .flatMap(clause -> clauses.list(clause).stream())
        .forEach(path -> expression(path.span(), row));
    clauses.get(Clause.ROW_FILTER).ifPresent(sql -> expression(sql, row));
    clauses.get(Clause.COPY_FROM).ifPresent(this::table);
    clauses.list(Clause.UNCHECKED_READS).forEach(this::table);
    clauses
        .get(Clause.MERGE_BY)
        .ifPresent(
            merge -> {
              Stream.of(merge.keys(), merge.sequence(), merge.historyOn())
                  .forEach(listed -> columns(table, listed));
              Optional.ofNullable(merge.deleteWhen()).ifPresent(sql -> expression(sql, row));
            });
  }

  private void step(TestStep step) {
    String table = table(step.table()).orElse(null);
    if (table == null) {
      return;
    }
    if (step instanceof TestStep.Given given) {
      rows(table, given.columns(), given.rows());
    } else if (step instanceof TestStep.Expect expect) {
      rows(table, expect.columns(), expect.rows());
    } else if (step instanceof TestStep.Fails fails) {
      Span rule = fails.rule().span();
      Matcher implied = IMPLIED_RULE.matcher(rule.text());
      boolean isOwn =
          names.entity(table).stream()
              .flatMap(entity -> entity.constraints().stream())
              .anyMatch(each -> each.name().key().equals(fails.rule().key()));
      if (implied.matches() && !isOwn) {
        columns(
            table,
            List.of(
                new Name(
                    implied.group(1),
                    new Span(rule.file(), rule.start(), rule.start() + implied.end(1)))));
      }
    }
  }

  private void rows(String table, List<Name> listed, TestStep.Rows rows) {
    columns(table, listed);
    if (rows instanceof TestStep.Rows.Query query) {
      query(query.sql(), table, false);
    } else if (rows instanceof TestStep.Rows.Values values) {
      values.rows().forEach(row -> expression(row, Scope.of(List.of())));
    }
  }
}
