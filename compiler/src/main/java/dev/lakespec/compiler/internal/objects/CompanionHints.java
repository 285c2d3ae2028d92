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

/**
 * Derives migration hints for companion tables and history columns, on which an author cannot write
 * any, from the hints of the entity.
 */
final class CompanionHints {
  private CompanionHints() {}

  static ColumnHints of(Entity entity, Companion companion) {
    Map<String, Backfill> backfills = new HashMap<>(entity.hints().backfills());
    if (companion == Companion.EVENTS) {
      // Stored events need the same backfills as the table's rows, since a late event causes rows
      // to be written again from the stored events.
      backfills.replaceAll(
          (key, backfill) ->
              new Backfill(backfill.from(), withFilledIn(backfill.expression(), entity)));
      for (Column column : entity.written()) {
        if (!column.nullable() && column.generation() instanceof Generation.Default value) {
          backfills.putIfAbsent(column.key(), new Backfill(null, value.expression()));
        }
      }
    } else {
      // Error and input tables hold rows as they arrived. Only a BACKFILL FROM applies to them, and
      // only on a column that the load does not convert.
      backfills
          .entrySet()
          .removeIf(
              each ->
                  each.getValue().from() == null
                      || entity.loading().conversions().containsKey(each.getKey()));
    }
    return new ColumnHints(entity.hints().renames(), backfills);
  }

  /**
   * The entity's migration hints, plus hints for {@code __START_AT} and {@code __END_AT}. Those
   * columns hold values of the sequence column, so they are converted in the same way.
   */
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

  /**
   * Rewrites an expression to compute the generated and default columns that it uses, since stored
   * events lack the columns that Delta fills in.
   */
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

  /** Wraps an expression in a lambda, so that the column's name stands for {@code value} in it. */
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
