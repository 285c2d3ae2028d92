package dev.lakespec.compiler.internal.flow;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.Key;
import dev.lakespec.compiler.internal.model.Merge;
import dev.lakespec.compiler.internal.model.Relation;
import dev.lakespec.compiler.internal.sql.FreshName;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.syntax.KeySyntax;
import dev.lakespec.compiler.internal.text.Lists;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The query for a few values that break a key. Its last column counts all the rows that do. */
public record KeyQuery(String name, KeySyntax.Kind kind, String sql) {
  static KeyQuery of(Key key, Entity entity, Placement placement) {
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
              + Layout.condition("ON", "AND", matches);
    }
    List<String> rows = new ArrayList<>();
    List<String> broken = new ArrayList<>(foreign ? List.of() : List.of("count(*) > 1"));
    for (String column : columns) {
      if (syntax.kind() == KeySyntax.Kind.PRIMARY) {
        broken.add(column + " IS NULL");
      } else {
        rows.add(column + " IS NOT NULL");
      }
    }
    Merge merge = entity.loading().merge();
    if (merge != null
        && merge.history() != null
        && syntax.columns().stream().noneMatch(name -> name.text().equalsIgnoreCase(Merge.START))) {
      rows.add(qualifier + Merge.END + " IS NULL");
    }
    Set<String> taken = syntax.columns().stream().map(Name::key).collect(toSet());
    return new KeyQuery(
        key.name(),
        syntax.kind(),
        Layout.clause(
                "SELECT",
                Lists.concat(
                    columns,
                    List.of(
                        "count(*) AS " + FreshName.of("occurrences", taken),
                        "sum(count(*)) OVER () AS " + FreshName.of("offending_rows", taken))))
            + from
            + (rows.isEmpty() ? "" : "\n" + Layout.condition("WHERE", "AND", rows))
            + "\n"
            + Layout.clause("GROUP BY", columns)
            + (broken.isEmpty() ? "" : "\n" + Layout.condition("HAVING", "OR", broken))
            + "\nLIMIT 5");
  }

  /** As it stands in a generated file. */
  public String statement() {
    return "-- lakespec: report any row, for the key " + Quote.string(name) + "\n" + sql;
  }
}
