package dev.lakespec.compiler.internal.importing;

import dev.lakespec.compiler.internal.importing.scripts.TableDraft;
import dev.lakespec.compiler.internal.semantics.delta.DeltaColumns;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import java.util.regex.Pattern;

/**
 * Adjusts an imported table so that a spec can declare it, in the cases where removing a clause is
 * not enough.
 */
final class Adjustments {
  /**
   * The properties that Delta maintains itself. They follow from the features that a table uses, so
   * no spec declares them.
   */
  private static final Pattern BOOKKEEPING =
      Pattern.compile(
          "(?i)delta\\.(columnMapping\\.maxColumnId|rowTracking\\.materialized.*|inCommitTimestampEnablement.*"
              + "|lastCommitTimestamp|lastUpdateVersion|workloadBasedColumns\\..*|.*\\.internal)");

  private final TableDraft table;

  private Adjustments(TableDraft table) {
    this.table = table;
  }

  static void apply(TableDraft table) {
    table
        .properties
        .keySet()
        .removeIf(
            key ->
                Marks.isMark(key)
                    || DeltaProperty.isProtocol(key)
                    || BOOKKEEPING.matcher(key).matches());
    Adjustments adjustments = new Adjustments(table);
    table.columns.replaceAll(adjustments::column);
    adjustments.mapColumns();
  }

  /** Databricks implicitly makes the columns of a primary key {@code NOT NULL}. */
  private Column column(Column column) {
    boolean inPrimaryKey =
        table.keys.stream()
            .anyMatch(key -> key.kind() == KeyKind.PRIMARY && key.hasColumn(column.name()));
    return new Column(
        column.name(),
        type(column.type(), column.name(), false),
        column.nullable() && !inPrimaryKey,
        column.comment(),
        column.generation());
  }

  private SqlType type(SqlType type, String path, boolean inCollection) {
    if (type instanceof SqlType.ArrayOf array) {
      return new SqlType.ArrayOf(type(array.element(), path, true));
    }
    if (type instanceof SqlType.MapOf map) {
      return new SqlType.MapOf(type(map.key(), path, true), type(map.value(), path, true));
    }
    if (type instanceof SqlType.StructOf struct) {
      return new SqlType.StructOf(
          struct.fields().stream()
              .map(field -> field(field, path + "." + field.name(), inCollection))
              .toList());
    }
    if (!(type instanceof SqlType.Collated collated)) {
      return type;
    }
    table.leaveOutCollation(collated.collation(), "`" + path + "`");
    return collated.text();
  }

  private Column field(Column field, String path, boolean inCollection) {
    Column adjusted = field.withType(type(field.type(), path, inCollection));
    if (inCollection && !field.nullable()) {
      table.leaveOut("NOT NULL of `" + path + "`: Delta cannot enforce it in an array or a map");
      return adjusted.asNullable();
    }
    return adjusted;
  }

  private void mapColumns() {
    table.columns.stream()
        .flatMap(column -> DeltaColumns.nameNeedingMapping(column).stream())
        .findFirst()
        .filter(name -> !DeltaProperty.mapsColumns(table.properties))
        .ifPresent(
            name -> {
              table.properties.put(DeltaProperty.COLUMN_MAPPING, "name");
              table.notice("added column mapping, which Delta needs for the name `" + name + "`");
            });
  }
}
