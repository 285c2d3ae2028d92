package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.front.expand.Macros;
import dev.lakespec.compiler.internal.semantics.dialect.Dialect;
import dev.lakespec.compiler.internal.semantics.references.ReferenceFinder;
import dev.lakespec.compiler.internal.semantics.typing.Findings;
import dev.lakespec.compiler.internal.semantics.typing.Typer;
import dev.lakespec.compiler.internal.sql.AuthoredSql;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.ColumnSyntax;
import dev.lakespec.compiler.syntax.TypeSyntax;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.ColumnHints;
import dev.lakespec.program.types.Generation;
import dev.lakespec.program.types.SqlType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the migration hints on one entity's columns: {@code RENAMED FROM} and {@code BACKFILL}.
 */
final class HintResolver {
  private final Macros macros;
  private final Dialect dialect;
  private final ColumnResolver types;
  private final Report report;
  private final Map<List<String>, String> renames = new HashMap<>();
  private final Map<String, ColumnHints.Backfill> backfills = new HashMap<>();

  HintResolver(Macros macros, Dialect dialect, ColumnResolver types, Report report) {
    this.dialect = dialect;
    this.macros = macros;
    this.types = types;
    this.report = report;
  }

  ColumnHints resolve(List<ColumnSyntax> listed, List<Entity.Field> fields) {
    renames(listed, List.of());
    for (int at = 0; at < fields.size() && at < listed.size(); at++) {
      ColumnSyntax syntax = listed.get(at);
      Column column = fields.get(at).column();
      syntax
          .options()
          .get(Clause.BACKFILL)
          .ifPresent(
              backfill ->
                  backfill(backfill, column, fields, syntax.options().spanOf(Clause.BACKFILL)));
    }
    return renames.isEmpty() && backfills.isEmpty()
        ? ColumnHints.NONE
        : new ColumnHints(Map.copyOf(renames), Map.copyOf(backfills));
  }

  private void renames(List<ColumnSyntax> siblings, List<String> parent) {
    Set<String> taken =
        siblings.stream()
            .map(column -> column.name().key())
            .collect(Collectors.toCollection(HashSet::new));
    for (ColumnSyntax column : siblings) {
      List<String> path = Lists.plus(parent, column.name().key());
      column
          .options()
          .get(Clause.RENAMED_FROM)
          .ifPresent(
              old -> {
                if (old.parts().size() > 1) {
                  report.add(
                      Code.HINT.at(
                          old.span(),
                          "RENAMED FROM cannot move a column or field into or out of a struct",
                          "give only its earlier name, `" + old.last().text() + "`"));
                } else if (!old.last().key().equals(column.name().key())
                    && !taken.add(old.last().key())) {
                  report.add(
                      Code.HINT.at(
                          old.span(),
                          "`"
                              + old
                              + "` is still in use, so a lake could not tell whether this rename has happened",
                          "apply the rename first, then remove RENAMED FROM and use the name again"));
                }
                renames.put(path, old.last().key());
              });
      renamesInside(column.type(), path);
    }
  }

  private void renamesInside(@Nullable TypeSyntax type, List<String> path) {
    if (type instanceof TypeSyntax.ArrayOf array) {
      renamesInside(array.element(), Lists.plus(path, "element"));
    } else if (type instanceof TypeSyntax.MapOf map) {
      renamesInside(map.key(), Lists.plus(path, "key"));
      renamesInside(map.value(), Lists.plus(path, "value"));
    } else if (type instanceof TypeSyntax.StructOf struct) {
      renames(struct.fields(), path);
    }
  }

  /**
   * Records a {@code BACKFILL}. Its expression reads the row as it was before the migration. Only a
   * plan knows those columns, so the expression is not typed here. A JSON path in it is translated
   * if the columns that remain show its type.
   */
  private void backfill(
      Clause.Backfill backfill, Column column, List<Entity.Field> fields, Span keywords) {
    SqlType from = backfill.from() == null ? null : types.type(backfill.from(), false);
    if (column.generation() != null && !(column.generation() instanceof Generation.Default)) {
      report.add(
          Code.CLAUSES.at(
              keywords,
              "a generated column takes no `BACKFILL`",
              "remove it; existing rows get generated values too"));
    } else if (from != null && from.withoutComments().equals(column.type().withoutComments())) {
      report.add(
          Code.HINT.at(
              requireNonNull(backfill.from()).span(),
              "this is the type that `" + column.name() + "` has now",
              "give the type that it had before"));
    }
    List<Column> remaining =
        fields.stream()
            .map(Entity.Field::column)
            .map(each -> from != null && each.equals(column) ? Column.of(each.name(), from) : each)
            .toList();
    macros
        .expand(AuthoredSql.expression(backfill.expression()))
        .flatMap(
            written ->
                dialect.portable(
                    written,
                    sql ->
                        new Typer(List.of(), new Report())
                            .probe(sql, remaining, "it")
                            .or(() -> Optional.of(Findings.NONE))))
        .ifPresent(
            sql -> {
              ReferenceFinder.checkCalls(sql, macros.names(), report);
              backfills.put(column.key(), new ColumnHints.Backfill(from, sql.text()));
            });
  }
}
