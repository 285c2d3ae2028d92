package dev.lakespec.compiler.internal.load.audit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.load.rows.CheckedRows;
import dev.lakespec.compiler.internal.load.rows.RoutedRows;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.sql.FreshName;
import dev.lakespec.compiler.model.Assertion;
import dev.lakespec.compiler.model.Constraint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Key;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.syntax.KeySyntax;
import dev.lakespec.program.load.AssertionQuery;
import dev.lakespec.program.load.Audit;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.load.Expectation;
import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.load.KeyQuery;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes the queries that check stored rows. */
public final class AuditWriter {
  private AuditWriter() {}

  /**
   * The audit of an entity, or null if there is nothing to audit. The expectations that {@code
   * CONFORM} or a merge implies are left out, since no stored row can violate them.
   */
  public static @Nullable Audit audit(Entity entity, ObjectName table) {
    List<Constraint> declared =
        entity.expectations().stream().filter(each -> !each.implied()).toList();
    if (declared.isEmpty() && entity.keys().isEmpty()) {
      return null;
    }
    Set<String> stored = Column.index(entity.columns()).keySet();
    List<Constraint> checked =
        declared.stream().filter(each -> stored.containsAll(each.columns())).toList();
    List<Constraint> unchecked = declared.stream().filter(each -> !checked.contains(each)).toList();
    List<String> counts = new ArrayList<>(List.of("count(*) AS total_rows"));
    checked.forEach(each -> counts.addAll(RoutedRows.counts(each, Quote.name(each.name()))));
    String sql =
        SqlFormat.clause("SELECT", counts)
            + "\nFROM "
            + (checked.isEmpty() ? table.sql() : "checked");
    if (!checked.isEmpty()) {
      sql =
          "WITH checked AS "
              + SqlFormat.block(
                  List.of(
                      SqlFormat.clause(
                              "SELECT",
                              checked.stream()
                                  .map(each -> CheckedRows.outcome(each, false))
                                  .toList())
                          + "\nFROM "
                          + table.sql()))
              + "\n"
              + sql;
    }
    return new Audit(
        SqlFormat.noted(
            unchecked.stream()
                .map(
                    each ->
                        each.name()
                            + " uses a column that is not stored, so only a load checks it.")
                .toList(),
            sql),
        described(checked),
        described(unchecked));
  }

  public static KeyQuery key(Key key, Entity entity, Placement placement) {
    KeySyntax syntax = key.syntax();
    boolean foreign = key.target() != null;
    String qualifier = foreign ? "child." : "";
    List<String> columns =
        syntax.columns().stream().map(name -> qualifier + Quote.name(name.text())).toList();
    String from = "\nFROM " + placement.nameOf(entity.name()).sql();
    if (key.target() instanceof Relation.Own target) {
      List<String> matches =
          IntStream.range(0, columns.size())
              .mapToObj(
                  at ->
                      columns.get(at)
                          + " = parent."
                          + Quote.name(syntax.targetColumns().get(at).text()))
              .toList();
      from +=
          " AS child\nLEFT ANTI JOIN "
              + placement.nameOf(target.table()).sql()
              + " AS parent "
              + SqlFormat.condition("ON", "AND", matches);
    }
    List<String> rows = new ArrayList<>();
    List<String> broken = new ArrayList<>(foreign ? List.of() : List.of("count(*) > 1"));
    for (String column : columns) {
      if (syntax.kind() == KeyKind.PRIMARY) {
        broken.add(column + " IS NULL");
      } else {
        rows.add(column + " IS NOT NULL");
      }
    }
    if (entity.loading().mode().keepsHistory()
        && syntax.columns().stream().noneMatch(name -> name.text().equalsIgnoreCase(Merge.START))) {
      rows.add(qualifier + Merge.END + " IS NULL");
    }
    Set<String> taken = syntax.columns().stream().map(Name::key).collect(toSet());
    return new KeyQuery(
        key.name(),
        syntax.kind(),
        SqlFormat.clause(
                "SELECT",
                Lists.concat(
                    columns,
                    List.of(
                        "count(*) AS " + FreshName.of("occurrences", taken),
                        "sum(count(*)) OVER () AS " + FreshName.of("offending_rows", taken))))
            + from
            + (rows.isEmpty() ? "" : "\n" + SqlFormat.condition("WHERE", "AND", rows))
            + "\n"
            + SqlFormat.clause("GROUP BY", columns)
            + (broken.isEmpty() ? "" : "\n" + SqlFormat.condition("HAVING", "OR", broken))
            + "\nLIMIT 5");
  }

  /** {@code bind} binds a query to the tables of an environment. */
  public static AssertionQuery assertion(
      Assertion assertion, Function<Query, BoundQuery> bind, Model model) {
    List<TableRead> reads = assertion.query().reads();
    return new AssertionQuery(
        assertion.name(),
        assertion.fails(),
        reads.stream().flatMap(read -> read.entity().stream()).distinct().toList(),
        bind.apply(assertion.query()),
        assertion.evidence().stream()
            // Whoever loads sees through masks and row filters, and the rows would reach the job's
            // log.
            .filter(
                each ->
                    model.throughViews(each.query().reads()).stream()
                        .noneMatch(
                            read ->
                                read instanceof Relation.Own own
                                    && requireNonNull(model.entities().get(own.entity()))
                                        .isProtected()))
            .map(
                each ->
                    new AssertionQuery.Evidence(
                        bind.apply(each.query()),
                        each.origins().entrySet().stream()
                            .filter(
                                column ->
                                    column.getValue().stream()
                                        .anyMatch(model.sensitivity()::carries))
                            .map(Map.Entry::getKey)
                            .sorted()
                            .toList()))
            .toList(),
        assertion.notes(),
        model.anySensitiveIn(reads));
  }

  public static List<Expectation> described(List<Constraint> expectations) {
    return expectations.stream()
        .map(each -> new Expectation(each.name(), requireNonNull(each.action()), each.implied()))
        .toList();
  }
}
