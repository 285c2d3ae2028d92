package dev.lakespec.compiler.internal.load.write;

import dev.lakespec.compiler.internal.sql.FreshName;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.PartialRefresh;
import dev.lakespec.program.load.Increment;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * The write of {@code REFRESH BY}: one {@code MERGE} deletes the rows of the changed values and
 * inserts their new rows. Delta's {@code replaceWhere} would need every value as a literal, and
 * would keep those in its log.
 */
public record ReplaceChanged(PartialRefresh refresh, TableWrites writes) {

  /** {@code rows} gives the values of {@code columns}, in their order. */
  public String into(EntityName table, List<Column> columns, String rows) {
    Entity entity = writes.entity();
    String gone = FreshName.of("_gone", Column.index(columns).keySet());
    Map<String, Column> keys = Column.index(refresh.columns());
    String source =
        SqlFormat.query(
            "SELECT *, false AS " + gone + " FROM " + SqlFormat.block(List.of(rows)),
            "UNION ALL",
            SqlFormat.filled(
                "SELECT",
                Lists.plus(
                    columns.stream()
                        .map(
                            column ->
                                keys.containsKey(column.key()) ? Quote.name(column.name()) : "NULL")
                        .toList(),
                    "true")),
            "FROM " + Increment.CHANGED);
    List<String> conditions = new ArrayList<>(List.of("source." + gone));
    Column.quotedNames(refresh.columns())
        .forEach(name -> conditions.add("target." + name + " <=> source." + name));
    // Delta's log keeps the condition, where an erasure could not remove a personal value.
    if (Collections.disjoint(keys.keySet(), writes.placement().model().personalColumns(entity))) {
      conditions.add(Increment.BOUNDS);
    }
    return SqlFormat.query(
        "MERGE INTO " + writes.nameOf(table) + " AS target",
        "USING " + SqlFormat.block(List.of(source)) + " AS source",
        SqlFormat.condition("ON", "AND", conditions),
        "WHEN MATCHED THEN DELETE",
        "WHEN NOT MATCHED AND NOT source." + gone + " THEN " + MergeSql.insert(columns));
  }
}
