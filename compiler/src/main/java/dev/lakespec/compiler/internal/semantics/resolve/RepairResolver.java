package dev.lakespec.compiler.internal.semantics.resolve;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.columns.ListedColumns;
import dev.lakespec.compiler.model.Repair;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.RepairSyntax;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Widening;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Types an entity's repairs, which see each row as the query gives it. */
record RepairResolver(ExpressionResolver expressions, Report report) {
  /** The repairs that have no error. */
  List<Repair> resolve(Statement.Entity entity, List<Column> given) {
    Map<String, Name> names = new HashMap<>();
    List<Repair> repairs = new ArrayList<>();
    for (RepairSyntax syntax : entity.repairs()) {
      int errors = report.errorCount();
      checkNew("the repair", syntax.name(), names);
      Optional<ExpressionResolver.Typed> condition =
          expressions
              .type(syntax.condition(), given, "a condition")
              .filter(expressions::isCondition);
      Set<String> tested = condition.map(typed -> typed.expression().columns()).orElse(Set.of());
      Map<String, Name> columns = new HashMap<>();
      List<Repair.Assignment> assignments = new ArrayList<>();
      for (RepairSyntax.Assignment assignment : syntax.assignments()) {
        checkNew("the new value of", assignment.column(), columns);
        checkMaySet(entity, assignment.column());
        ListedColumns.find(
                List.of(assignment.column()),
                given,
                "the query of `" + entity.name() + "`",
                false,
                report::add)
            .forEach(
                column ->
                    assignment(column, assignment.value(), given, tested)
                        .ifPresent(assignments::add));
      }
      if (condition.isPresent() && report.errorCount() == errors) {
        repairs.add(
            new Repair(
                syntax.name().text(),
                syntax.name().span(),
                condition.get().sql().text(),
                List.copyOf(assignments),
                syntax.notes()));
      }
    }
    return List.copyOf(repairs);
  }

  private void checkNew(String what, Name name, Map<String, Name> seen) {
    Name other = seen.putIfAbsent(name.key(), name);
    if (other != null) {
      report.add(Diagnostic.duplicate(what + " `" + name.text() + "`", other.span(), name.span()));
    }
  }

  /** A load chooses its rows by these columns before it repairs them. */
  private void checkMaySet(Statement.Entity entity, Name column) {
    List<Name> choosing =
        entity.takesSnapshots()
            ? entity.clauses().get(Clause.MERGE_BY).orElseThrow().sequence()
            : entity.clauses().list(Clause.REFRESH_BY);
    if (choosing.stream().anyMatch(each -> each.key().equals(column.key()))) {
      report.add(
          Code.CLAUSES.at(
              column.span(),
              "a repair cannot set `"
                  + column.text()
                  + "`, by which "
                  + (entity.takesSnapshots() ? "SNAPSHOT BY" : "REFRESH BY")
                  + " chooses the rows to load",
              "mend the value in the query, or in an entity that this one reads"));
    }
  }

  private Optional<Repair.Assignment> assignment(
      Column column, Span text, List<Column> given, Set<String> tested) {
    ExpressionResolver.Typed value = expressions.type(text, given, "a repair").orElse(null);
    if (value == null) {
      return Optional.empty();
    }
    SqlType type = value.expression().type();
    SqlType wanted = column.type().bare();
    Set<String> uses = new TreeSet<>(value.expression().columns());
    boolean isFittingNumber =
        uses.isEmpty()
            && type.kind().isInteger()
            && wanted.kind().isNumber()
            && value.expression().inSpark().fitsAsDefault(wanted);
    if (!Widening.isLossless(type, wanted) && !isFittingNumber) {
      report.add(
          Code.EXPRESSION.at(
              value.sql().span(),
              "this is "
                  + type.sql()
                  + ", and the query gives `"
                  + column.name()
                  + "` as "
                  + wanted.sql(),
              "a repair comes before any conversion, so write `CAST(... AS "
                  + wanted.sql()
                  + ")`"
                  + (wanted.isText() ? ", or put the value in quotes" : "")));
      return Optional.empty();
    }
    uses.addAll(tested);
    return Optional.of(
        new Repair.Assignment(
            column,
            type.equals(wanted)
                ? value.sql().text()
                : "CAST(" + value.sql().text() + " AS " + wanted.sql() + ")",
            uses));
  }
}
