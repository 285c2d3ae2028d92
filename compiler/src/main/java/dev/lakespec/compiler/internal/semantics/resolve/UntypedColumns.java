package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.columns.ListedColumns;
import dev.lakespec.compiler.internal.semantics.typing.Typer;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.Clauses;
import dev.lakespec.compiler.syntax.ColumnSyntax;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.compiler.syntax.TypeSyntax;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.types.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Completes the columns that an entity lists without a type, from those that its query gives. */
record UntypedColumns(Statement.Entity syntax, Report report) {
  /** Reports each column that needs a type and has none, and returns false if there is one. */
  boolean check() {
    int errors = report.errorCount();
    for (ColumnSyntax column : untyped()) {
      Clauses options = column.options();
      String why =
          syntax.query() == null
              ? "there is no query to take it from"
              : syntax.clauses().has(Clause.UNCHECKED_READS)
                  ? "that of an unchecked query is not known"
                  : Stream.of(
                          Clause.GENERATED, Clause.IDENTITY, Clause.DEFAULT, Clause.VALUE_FORMAT)
                      .filter(options::has)
                      .findFirst()
                      .map(option -> "`" + option.keywords() + "` needs one")
                      .orElse(
                          options.kinds().isEmpty() && !syntax.hasContract()
                              ? "its name alone says nothing"
                              : null);
      if (why != null && !syntax.isView()) {
        report.add(
            Code.COLUMN.at(
                column.name().span(),
                "`" + column.name().text() + "` has no type, and " + why,
                "write one after its name, such as STRING"));
      }
    }
    return report.errorCount() == errors;
  }

  private List<ColumnSyntax> untyped() {
    return syntax.columns().stream().filter(column -> column.type() == null).toList();
  }

  /**
   * The entity as if it listed these columns with the query's types. If it has no contract, it
   * lists all the query's columns, in their order. Nothing is returned if a listed column is not
   * among them.
   */
  Optional<Statement.Entity> completed(List<Typer.Output> outputs) {
    Map<String, Typer.Output> given = new HashMap<>();
    outputs.forEach(output -> given.put(output.column().key(), output));
    if (untyped().isEmpty()
        || (syntax.isView() && !namesAreTheQuerys(given.keySet(), outputs.size()))) {
      return Optional.of(syntax);
    }
    List<Column> columns = outputs.stream().map(Typer.Output::column).toList();
    List<Name> names = untyped().stream().map(ColumnSyntax::name).toList();
    if (syntax.isView()
        && names.size() == outputs.size()
        && !names.stream()
            .map(Name::key)
            .toList()
            .equals(columns.stream().map(Column::key).toList())) {
      report.add(
          Code.COLUMN.at(
              names.get(0).span(),
              "this list has the query's names in another order, so it may rename the columns or only describe them",
              "list them in the query's order, and rename or reorder them in the query"));
      return Optional.empty();
    }
    if (outputs.isEmpty()
        || !ColumnResolver.checkDistinct(syntax.columns(), report)
        || ListedColumns.find(
                    names, columns, "the query of `" + syntax.name() + "`", false, report::add)
                .size()
            < names.size()) {
      return Optional.empty();
    }
    Map<String, ColumnSyntax> listed =
        syntax.columns().stream().collect(toMap(column -> column.name().key(), column -> column));
    return Optional.of(
        syntax.withColumns(
            syntax.hasContract()
                ? syntax.columns().stream()
                    .map(
                        column ->
                            column.type() != null
                                ? column
                                : typed(column, requireNonNull(given.get(column.name().key()))))
                    .toList()
                : outputs.stream()
                    .map(output -> typed(listed.get(output.column().key()), output))
                    .toList()));
  }

  /**
   * A view's list renames the query's columns by position, as in SQL. It is read by name if it has
   * only the query's names, and cannot be such a list: it is shorter and says something about a
   * column, or it says more than a comment.
   */
  private boolean namesAreTheQuerys(Set<String> given, int count) {
    List<Clause<?>> options =
        syntax.columns().stream().flatMap(column -> column.options().kinds().stream()).toList();
    return given.size() == count
        && syntax.columns().stream().allMatch(column -> given.contains(column.name().key()))
        && options.stream()
            .anyMatch(option -> syntax.columns().size() < count || !option.equals(Clause.COMMENT));
  }

  private ColumnSyntax typed(@Nullable ColumnSyntax listed, Typer.Output output) {
    Span span = listed == null ? output.span() : listed.name().span();
    return new ColumnSyntax(
        new Name(output.column().name(), span),
        new TypeSyntax.Given(output.column().type(), span),
        listed == null ? new Clauses.Builder(report).build() : listed.options(),
        listed == null ? List.of() : listed.notes());
  }
}
