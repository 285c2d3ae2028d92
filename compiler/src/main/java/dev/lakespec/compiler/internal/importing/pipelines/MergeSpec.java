package dev.lakespec.compiler.internal.importing.pipelines;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.importing.scripts.ChangeFlow;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Writes {@code AUTO CDC} as {@code MERGE BY}. A column that only orders or deletes events is kept
 * out of the table by a list of columns, so the writer must first learn the columns of the source.
 */
final class MergeSpec {
  private final ChangeFlow flow;
  private final Function<Tokens, String> sql;
  private final List<String> sequence = new ArrayList<>();
  private final List<String> computed = new ArrayList<>();

  /** Empty until a check has found them. */
  private List<Column> source = List.of();

  MergeSpec(ChangeFlow flow, Function<Tokens, String> sql) {
    this.flow = flow;
    this.sql = sql;
    for (Tokens part : flow.sequence()) {
      boolean isColumn = part.size() == 1 && part.isName(0);
      sequence.add(isColumn ? Quote.nameValue(part.text()) : "sequence_" + (sequence.size() + 1));
      computed.addAll(
          isColumn ? List.of() : List.of(sql.apply(part) + " AS " + Lists.last(sequence)));
    }
  }

  /** Takes the columns that {@link #query} gave in a check. Returns whether they are news. */
  boolean learn(List<Column> given) {
    boolean isNews = source.isEmpty() && !given.isEmpty();
    source = isNews ? given.subList(0, given.size() - computed.size()) : source;
    return isNews;
  }

  void forget() {
    source = List.of();
  }

  boolean knowsSource() {
    return !source.isEmpty();
  }

  /** Whether the query gives a column that the table is not to store. */
  boolean hidesColumns() {
    return !computed.isEmpty() || !flow.columns().equals(new ChangeFlow.Choice(true, List.of()));
  }

  /** The table's columns, in the order of {@code COLUMNS} if that lists them. */
  List<Column> stored() {
    return flow.columns().except()
        ? source.stream().filter(column -> flow.columns().has(column.name())).toList()
        : flow.columns().names().stream()
            .flatMap(name -> Column.find(source, name).stream())
            .toList();
  }

  /** {@code used} has the names that the table's expectations mention, in lower case. */
  String query(String from, Set<String> used, UnaryOperator<String> renamed) {
    Set<String> needed = new HashSet<>(used);
    Stream.concat(flow.keys().stream(), sequence.stream()).map(Name::key).forEach(needed::add);
    needed.addAll(
        flow.deleteWhen() == null ? Set.of() : NormalSql.namesIn(flow.deleteWhen().text()));
    Set<String> all = needed.stream().map(renamed).collect(toSet());
    List<Column> selected =
        source.stream()
            .filter(column -> flow.columns().has(column.name()) || all.contains(column.key()))
            .toList();
    List<String> items =
        Lists.concat(
            selected.size() == source.size() ? List.of("*") : Column.quotedNames(selected),
            computed);
    return SqlFormat.query(
        SqlFormat.filled("SELECT", items),
        from + (flow.where() == null ? "" : "\nWHERE " + sql.apply(flow.where())));
  }

  /** {@code columns} are those that the table stores, if they are known. */
  String clause(List<String> columns) {
    ChangeFlow.Choice tracked = flow.tracked();
    String history = "";
    if (tracked != null) {
      List<String> values =
          columns.stream()
              .filter(name -> flow.keys().stream().noneMatch(name::equalsIgnoreCase))
              .toList();
      List<String> chosen =
          tracked.except() ? values.stream().filter(tracked::has).toList() : tracked.names();
      boolean isUsual =
          chosen.isEmpty()
              || chosen.equals(
                  values.stream()
                      .filter(name -> sequence.stream().noneMatch(name::equalsIgnoreCase))
                      .toList());
      history = " HISTORY" + (isUsual ? "" : " ON (" + Quote.names(chosen) + ")");
    }
    return "MERGE BY ("
        + Quote.names(flow.keys())
        + ") SEQUENCE BY ("
        + Quote.names(sequence)
        + ")"
        + (flow.deleteWhen() == null ? "" : " DELETE WHEN (" + sql.apply(flow.deleteWhen()) + ")")
        + (flow.ignoresNulls() ? " IGNORE NULL UPDATES" : "")
        + history;
  }
}
