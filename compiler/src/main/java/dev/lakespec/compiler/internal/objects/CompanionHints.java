package dev.lakespec.compiler.internal.objects;

import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.ColumnHints;
import dev.lakespec.program.types.ColumnHints.Backfill;
import dev.lakespec.program.types.Generation;
import java.util.HashMap;
import java.util.Map;

/** Carries an entity's hints over to the tables and columns that its author cannot give any. */
final class CompanionHints {
  private CompanionHints() {}

  static ColumnHints of(Entity entity, Companion companion) {
    Map<String, Backfill> backfills = new HashMap<>(entity.hints().backfills());
    if (companion == Companion.EVENTS) {
      // Events must get what the rows get, since a late one has rows written from them again.
      backfills.replaceAll(
          (key, backfill) ->
              new Backfill(backfill.from(), withFilledIn(backfill.expression(), entity)));
      for (Column column : entity.written()) {
        if (!column.nullable() && column.generation() instanceof Generation.Default value) {
          backfills.putIfAbsent(column.key(), new Backfill(null, value.expression()));
        }
      }
    } else {
      // Rows that are kept as they arrived follow only a conversion from a column's own earlier
      // value.
      backfills
          .entrySet()
          .removeIf(
              each ->
                  each.getValue().from() == null
                      || entity.loading().conversions().containsKey(each.getKey()));
    }
    return new ColumnHints(entity.hints().renames(), backfills);
  }

  /** The bounds of a version are values of the sequence, and convert as that does. */
  static ColumnHints withHistory(Entity entity) {
    if (!(entity.loading().mode() instanceof Merge merge) || merge.sequence().size() != 1) {
      return entity.hints();
    }
    Backfill conversion = entity.hints().backfills().get(merge.sequence().get(0).key());
    if (conversion == null || conversion.from() == null) {
      return entity.hints();
    }
    Map<String, Backfill> backfills = new HashMap<>(entity.hints().backfills());
    merge
        .historyColumns()
        .forEach(
            bound ->
                backfills.put(
                    bound.key(),
                    new Backfill(
                        conversion.from(),
                        "CASE WHEN "
                            + bound.name()
                            + " IS NOT NULL THEN "
                            + binding(
                                merge.sequence().get(0), bound.name(), conversion.expression())
                            + " END")));
    return new ColumnHints(entity.hints().renames(), backfills);
  }

  /** An event lacks the columns that Delta fills in. */
  private static String withFilledIn(String expression, Entity entity) {
    String whole = expression;
    for (Column column : Column.except(entity.columns(), entity.given())) {
      String value =
          column.generation() instanceof Generation.Computed computed
              ? computed.expression()
              : column.generation() instanceof Generation.Default fallback
                  ? fallback.expression()
                  : null;
      if (value != null && NormalSql.namesIn(whole).contains(column.key())) {
        whole = binding(column, value, whole);
      }
    }
    return whole;
  }

  /** An expression in which a column's name stands for another value. */
  private static String binding(Column column, String value, String expression) {
    return "transform(array("
        + value
        + "), "
        + Quote.name(column.name())
        + " -> "
        + expression
        + ")[0]";
  }
}
