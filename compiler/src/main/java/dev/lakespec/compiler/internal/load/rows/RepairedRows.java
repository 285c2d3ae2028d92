package dev.lakespec.compiler.internal.load.rows;

import dev.lakespec.compiler.model.Repair;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;

/** The SQL that applies an entity's repairs, each to the rows as the one before has left them. */
final class RepairedRows {
  private RepairedRows() {}

  /** The rows of {@code from} after one repair, with its flag and these further select items. */
  static String after(Repair repair, String from, List<String> further) {
    List<String> names =
        repair.assignments().stream().map(set -> Quote.name(set.column().name())).toList();
    List<String> items = new ArrayList<>(List.of(SqlFormat.list("* EXCEPT ", names)));
    List<String> differences = new ArrayList<>();
    for (Repair.Assignment set : repair.assignments()) {
      String name = Quote.name(set.column().name());
      items.add(
          SqlFormat.list("IF", List.of(repair.condition(), set.value(), name)) + " AS " + name);
      differences.add(
          set.column().type().isOrderable()
              ? "(" + set.value() + ") IS DISTINCT FROM " + name
              : "true");
    }
    // The value is evaluated only where the condition holds, since it may fail on other rows.
    items.add(
        SqlFormat.list("IF", List.of(repair.condition(), String.join(" OR ", differences), "false"))
            + " AS "
            + Quote.name(repair.flag()));
    return SqlFormat.noted(
        repair.notes(),
        SqlFormat.clause("SELECT", Lists.concat(items, further)) + "\nFROM " + from);
  }

  /** The select item that gathers the flags of all repairs. */
  static String changes(List<Repair> repairs) {
    return SqlFormat.list(
            "struct",
            repairs.stream()
                .map(each -> Quote.name(each.flag()) + " AS " + Quote.name(each.name()))
                .toList())
        + " AS "
        + Repair.CHANGES;
  }
}
