package dev.lakespec.compiler.internal.flow;

import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.model.Constraint;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The query that counts how the stored rows meet the expectations. Its one row holds the number of
 * rows, and then the passed, failed and NULL counts of each of {@code checked}.
 *
 * @param unchecked the expectations that use a column which the table does not store
 */
public record Audit(String sql, List<Expectation> checked, List<Expectation> unchecked) {
  /**
   * What {@code CONFORM} or a merge asks of a row is not asked again: no stored row could violate
   * it.
   */
  static @Nullable Audit of(Entity entity, ObjectName table) {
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
    checked.forEach(each -> counts.addAll(SortedRows.counts(each, Quote.name(each.name()))));
    String sql =
        Layout.clause("SELECT", counts) + "\nFROM " + (checked.isEmpty() ? table.sql() : "checked");
    if (!checked.isEmpty()) {
      sql =
          "WITH checked AS "
              + Layout.block(
                  List.of(
                      Layout.clause(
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
        Layout.noted(
            unchecked.stream()
                .map(
                    each ->
                        each.name()
                            + " uses a column that is not stored, so only a load checks it.")
                .toList(),
            sql),
        Expectation.of(checked),
        Expectation.of(unchecked));
  }
}
