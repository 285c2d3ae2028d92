package dev.lakespec.compiler.internal.importing.scripts;

import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.sql.Quote;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key that a script declares. Only a foreign key has a {@code target}.
 *
 * @param targetColumns empty if the key refers to the target's primary key without listing it
 */
public record TableKey(
    @Nullable String name,
    KeyKind kind,
    List<String> columns,
    @Nullable TableName target,
    List<String> targetColumns) {

  /** The key as a spec writes it in a column list. */
  public String sql() {
    return (name == null ? "" : "CONSTRAINT " + Quote.name(name) + " ")
        + (kind == KeyKind.UNIQUE ? "UNIQUE" : kind + " KEY")
        + " ("
        + Quote.names(columns)
        + ")"
        + (target == null
            ? ""
            : " REFERENCES " + Quote.dottedName(List.of(target.schema(), target.table())))
        + (targetColumns.isEmpty() ? "" : " (" + Quote.names(targetColumns) + ")");
  }

  public boolean hasColumn(String column) {
    return columns.stream().anyMatch(column::equalsIgnoreCase);
  }

  public TableKey referringTo(TableName newTarget, List<String> newTargetColumns) {
    return new TableKey(name, kind, columns, newTarget, newTargetColumns);
  }

  TableKey withColumns(List<String> newColumns) {
    return new TableKey(name, kind, newColumns, target, targetColumns);
  }
}
