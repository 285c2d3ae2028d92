package dev.lakespec.compiler.internal.target.pipeline;

import dev.lakespec.compiler.internal.semantics.delta.DeltaColumns;
import dev.lakespec.compiler.internal.sql.FreshName;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Lets a private table store the columns of a change feed under other names. A pipeline gives each
 * of its tables a change feed of its own, which reserves those names.
 */
final class ReservedNames {
  /** The name under which each reserved column is stored. */
  private final Map<String, String> stored = new LinkedHashMap<>();

  ReservedNames(List<Column> columns) {
    Set<String> taken = Column.index(columns).keySet();
    DeltaColumns.CHANGE_FEED.stream()
        .map(Column::name)
        .filter(taken::contains)
        .forEach(name -> stored.put(name, FreshName.of("_source" + name, taken)));
  }

  /** The query with its reserved columns renamed. */
  String avoidedIn(String query) {
    return stored.isEmpty() ? query : renamed(stored, SqlFormat.block(List.of(query)));
  }

  /** What to write after FROM in order to read the table with the columns' own names. */
  String restoredFrom(String table) {
    Map<String, String> own = new LinkedHashMap<>();
    stored.forEach((name, other) -> own.put(other, name));
    return stored.isEmpty() ? table : SqlFormat.block(List.of(renamed(own, table)));
  }

  private static String renamed(Map<String, String> names, String from) {
    return SqlFormat.clause(
            "SELECT",
            Lists.concat(
                List.of("* EXCEPT (" + String.join(", ", names.keySet()) + ")"),
                names.entrySet().stream()
                    .map(each -> each.getKey() + " AS " + each.getValue())
                    .toList()))
        + "\nFROM "
        + from;
  }
}
