package dev.lakespec.compiler.internal.semantics.resolve;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.columns.ListedColumns;
import dev.lakespec.compiler.internal.semantics.typing.Typer;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.TypeKind;
import dev.lakespec.program.types.Types;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks {@code MERGE BY} against the columns that the query returns and the table stores. */
final class MergeResolver {
  private final ExpressionResolver expressions;
  private final Report report;

  MergeResolver(ExpressionResolver expressions, Report report) {
    this.expressions = expressions;
    this.report = report;
  }

  /**
   * The entity's merge. Empty if the entity has no {@code MERGE BY}, or the clause has an error.
   */
  Optional<Merge> resolve(
      Statement.Entity entity, List<Column> stored, List<Typer.Output> outputs) {
    List<Column> given = outputs.stream().map(Typer.Output::column).toList();
    Clause.Merge syntax = entity.clauses().get(Clause.MERGE_BY).orElse(null);
    if (syntax == null) {
      return Optional.empty();
    }
    Span span = entity.clauses().spanOf(Clause.MERGE_BY);
    int errors = report.errorCount();
    List<Column> filledIn = Column.except(stored, given);
    List<Column> queryOnly = Column.except(given, stored);
    List<Column> all = Lists.concat(stored, queryOnly);
    String owner = "`" + entity.name() + "`";
    List<Column> keys = ListedColumns.find(syntax.keys(), all, owner, true, report::add);
    List<Column> sequence = ListedColumns.find(syntax.sequence(), all, owner, true, report::add);
    List<Column> on = ListedColumns.find(syntax.historyOn(), all, owner, false, report::add);
    refuse(
        Lists.concat(syntax.keys(), syntax.historyOn()),
        queryOnly,
        "is not stored",
        "add it to the entity's columns");
    refuse(
        Stream.of(syntax.keys(), syntax.sequence(), syntax.historyOn())
            .flatMap(List::stream)
            .toList(),
        filledIn,
        "has no value until the row is written",
        "compute it in the query");
    refuse(
        Lists.concat(syntax.sequence(), syntax.historyOn()),
        keys,
        "is part of the key, so it is the same in all of a key's events",
        "remove it here");
    for (Column column : Column.except(stored, filledIn)) {
      if (column.generation() instanceof Generation.Identity
          && !syntax.sequence().isEmpty()
          && !keys.contains(column.bare())) {
        report.add(
            Code.KEY.at(
                span,
                "a merge cannot update the identity column `" + column.name() + "`",
                "leave it out of the query"));
      }
    }
    stored.stream()
        .filter(
            column ->
                (syntax.history() || keys.contains(column.bare()))
                    && column.type().withAllParts().stream()
                        .anyMatch(part -> part.kind() == TypeKind.CHAR))
        .forEach(
            column ->
                report.add(
                    Code.KEY.at(
                        span,
                        "Delta cannot compare the CHAR of `" + column.name() + "` in a merge",
                        "make it a VARCHAR")));
    if (syntax.snapshots()) {
      sequence.forEach(column -> checkSnapshotColumn(syntax.sequence().get(0), column, given));
    }
    Merge.Deletion deletion =
        syntax.deleteWhen() == null
            ? null
            : expressions.deletion(syntax.deleteWhen(), all).orElse(null);
    List<Column> tracked =
        on.isEmpty()
            ? Column.except(
                stored, Stream.of(filledIn, keys, sequence).flatMap(List::stream).toList())
            : on;
    if (report.errorCount() > errors || (syntax.deleteWhen() != null && deletion == null)) {
      return Optional.empty();
    }
    Merge merge =
        new Merge(
            span,
            keys,
            sequence,
            deletion,
            syntax.history() ? new Merge.History(on, tracked) : null,
            sequence.stream().anyMatch(column -> isCommitColumn(column, outputs)),
            syntax.ignoresNulls(),
            syntax.snapshots() ? new Merge.Snapshots(Map.of()) : null);
    merge.historyColumns().stream()
        .filter(column -> Column.find(all, column.name()).isPresent())
        .findFirst()
        .ifPresent(
            column ->
                report.add(
                    Code.DUPLICATE.at(
                        span,
                        "HISTORY adds the column `" + column.name() + "`, and there is one already",
                        "leave it out of the list and the query, or rename it")));
    return report.errorCount() == errors ? Optional.of(merge) : Optional.empty();
  }

  /**
   * Whether the column is a change feed's {@code _commit_version} or {@code _commit_timestamp},
   * under that name or under an alias.
   */
  private static boolean isCommitColumn(Column column, List<Typer.Output> outputs) {
    return outputs.stream()
        .filter(output -> output.column().key().equals(column.key()))
        .flatMap(
            output ->
                Stream.concat(
                    Stream.of(column.key()),
                    output.origins().stream()
                        .filter(origin -> origin.way() == Origin.Way.COPY)
                        .map(Origin::column)))
        .anyMatch(name -> name.matches("_commit_(version|timestamp)"));
  }

  private void refuse(List<Name> names, List<Column> forbidden, String why, String hint) {
    names.stream()
        .filter(name -> Column.find(forbidden, name.text()).isPresent())
        .forEach(
            name -> report.add(Code.KEY.at(name.span(), "`" + name.text() + "` " + why, hint)));
  }

  /** A run remembers the last snapshot as text, and filters the query's own column by it. */
  private void checkSnapshotColumn(Name name, Column column, List<Column> given) {
    SqlType type = Column.find(given, column.name()).orElse(column).type().bare();
    if (!(type.kind().isInteger()
        || type.kind().isDateOrTimestamp()
        || type.equals(Types.STRING)
        || type instanceof SqlType.Decimal)) {
      report.add(
          Code.KEY.at(
              name.span(),
              "a " + type.sql() + " cannot name a snapshot",
              "use a date, a timestamp, an exact number or a STRING"));
    } else if (!type.equals(column.type().bare())) {
      report.add(
          Code.KEY.at(
              name.span(),
              "the query gives `"
                  + name.text()
                  + "` as "
                  + type.sql()
                  + ", and the table stores it as "
                  + column.type().bare().sql(),
              "CAST it in the query"));
    }
  }
}
