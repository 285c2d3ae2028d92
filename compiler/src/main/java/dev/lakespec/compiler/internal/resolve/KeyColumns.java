package dev.lakespec.compiler.internal.resolve;

import dev.lakespec.compiler.internal.diagnostic.Code;
import dev.lakespec.compiler.internal.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.diagnostic.Suggestions;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.text.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Looks up the columns that a key or a merge lists. */
public final class KeyColumns {
  private KeyColumns() {}

  /**
   * Those that exist. {@code problems} takes what is wrong with the list.
   *
   * @param owner completes "... has no column"
   * @param sorted whether their values are sorted or grouped
   */
  public static List<Column> find(
      List<Name> names,
      List<Column> among,
      String owner,
      boolean sorted,
      Consumer<Diagnostic> problems) {
    Map<String, Column> known = Column.index(among);
    List<Column> found = new ArrayList<>();
    for (Name name : names) {
      Column column = known.get(name.key());
      if (column == null) {
        problems.accept(
            Code.UNKNOWN_NAME.at(
                name.span(),
                owner + " has no column `" + name.text() + "`",
                Suggestions.didYouMean(
                    name.text(),
                    Column.names(among),
                    "use " + Suggestions.oneOf(Column.names(among)))));
      } else if (found.contains(column.bare())) {
        problems.accept(
            Code.REPEATED.at(
                name.span(), "`" + name.text() + "` is given twice", "keep one of them"));
      } else {
        found.add(column.bare());
        if (sorted && !column.type().isOrderable()) {
          problems.accept(
              Code.KEY.at(
                  name.span(),
                  "Spark cannot compare the "
                      + column.type().bare().sql()
                      + " of `"
                      + column.name()
                      + "`",
                  "use a column with no MAP or VARIANT in it"));
        }
      }
    }
    return List.copyOf(found);
  }
}
