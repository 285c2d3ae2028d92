package dev.lakespec.compiler.internal.semantics.resolve;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.conversion.StrictCast;
import dev.lakespec.compiler.internal.semantics.typing.Typer;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.syntax.ColumnSyntax;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Widening;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks the columns that a query returns against the columns that its entity lists. */
final class Contract {
  private final EntityName entity;
  private final List<Typer.Output> outputs;
  private final Report report;

  Contract(EntityName entity, List<Typer.Output> outputs, Report report) {
    this.entity = entity;
    this.outputs = outputs;
    this.report = report;
  }

  /**
   * Checks that each column of the query has a name and, if {@code distinct} is set, that no two
   * have the same name. Returns false if it reported an error.
   */
  boolean checkNames(boolean distinct, boolean view) {
    int errors = report.errorCount();
    Set<String> seen = new HashSet<>();
    for (Typer.Output output : outputs) {
      if (view && output.naming() != Typer.Naming.GIVEN) {
        report.add(
            Code.COLUMN.at(
                output.span(),
                "this column has no name",
                "add `AS name` after it; Spark stores a view only if each expression in its result"
                    + " has one, even where a list of columns names it again"));
      } else if (output.naming() == Typer.Naming.MADE_UP) {
        report.add(
            Code.COLUMN.at(output.span(), "this column has no name", "add `AS name` after it"));
      } else if (!seen.add(output.column().key()) && distinct) {
        report.add(
            Code.DUPLICATE.at(
                output.span(),
                "the query gives two columns named `" + output.column().name() + "`",
                "rename one with AS, or leave it out with `* EXCEPT (...)`"));
      }
    }
    return report.errorCount() == errors;
  }

  /**
   * The columns of a view that lists names. As in SQL, the names apply to the query's columns by
   * position.
   */
  List<Entity.Field> renamed(List<ColumnSyntax> listed) {
    if (!ColumnResolver.checkDistinct(listed, report) || outputs.isEmpty()) {
      return List.of();
    }
    if (listed.size() != outputs.size()) {
      report.add(
          Code.CONTRACT.at(
              listed.get(0).name().span().through(listed.get(listed.size() - 1).name().span()),
              "`"
                  + entity
                  + "` lists "
                  + Display.count(listed.size(), "column")
                  + ", and its query gives "
                  + outputs.size(),
              "list one name for each column of the query, in its order"));
      return List.of();
    }
    return IntStream.range(0, listed.size())
        .mapToObj(
            at -> {
              ColumnSyntax column = listed.get(at);
              return new Entity.Field(
                  Column.of(column.name().text(), outputs.get(at).column().type())
                      .withComment(column.options().comment()),
                  column.name().span(),
                  List.of());
            })
        .toList();
  }

  /**
   * Reports listed columns that the query lacks, query columns that are not listed, and types that
   * do not match.
   *
   * @param used the columns that a constraint or a merge uses, which need not be listed; null if
   *     they are unknown because of an earlier error
   * @param converted the columns that CONFORM converts; null if the entity has no CONFORM
   */
  void check(
      List<Entity.Field> fields, @Nullable Set<String> used, @Nullable Set<String> converted) {
    Map<String, Typer.Output> unmatched = new LinkedHashMap<>();
    outputs.forEach(output -> unmatched.put(output.column().key(), output));
    List<Entity.Field> missing = new ArrayList<>();
    for (Entity.Field field : fields) {
      Typer.Output output = unmatched.remove(field.column().key());
      if (output != null) {
        checkFits(output, field, converted);
      } else if (field.column().generation() == null) {
        missing.add(field);
      }
    }
    unmatched.keySet().removeAll(used == null ? Set.of() : used);
    for (Entity.Field field : missing) {
      String name = field.column().name();
      Optional<String> near = Suggestions.nearest(name, unmatched.keySet());
      near.ifPresent(unmatched::remove);
      report.add(
          Code.CONTRACT.at(
              field.span(),
              "the query of `" + entity + "` gives no column `" + name + "`",
              near.map(other -> "it gives `" + other + "`; use one spelling for both")
                  .orElse("select it, give it a DEFAULT, or remove it from the list")));
    }
    if (used != null) {
      unmatched
          .values()
          .forEach(
              output ->
                  report.add(
                      Code.CONTRACT.at(
                          output.span(),
                          "`"
                              + entity
                              + "` does not list the query's column `"
                              + output.column().name()
                              + "`",
                          "add `"
                              + output.column().sql()
                              + "` to the list, or leave it out of the query")));
    }
  }

  private void checkFits(Typer.Output output, Entity.Field field, @Nullable Set<String> converted) {
    Column column = field.column();
    SqlType given = output.column().type();
    if (column.generation() instanceof Generation.Identity identity && identity.always()) {
      report.add(
          Code.CONTRACT.at(
              output.span(),
              "`" + column.name() + "` is always generated, so the query may not give it",
              "leave it out of the query, or write GENERATED BY DEFAULT"));
    } else if (!Widening.isLossless(given, column.type())
        && (converted == null || !converted.contains(column.key()))) {
      boolean conformable = StrictCast.of("", given, column.type()).isPresent();
      report.add(
          Code.CONTRACT.at(
              field.span(),
              "`"
                  + column.name()
                  + "` is "
                  + column.type().bare().sql()
                  + ", and the query's "
                  + given.sql()
                  + (converted == null
                      ? " does not widen to that"
                      : " cannot be converted to that by CONFORM"),
              (conformable ? "add CONFORM, " : "")
                  + "CAST it in the query, or declare it as "
                  + given.sql()));
    }
  }
}
