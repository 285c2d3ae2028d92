package dev.lakespec.compiler.internal.semantics.columns;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.syntax.DottedName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Looks up the columns that a clause lists, such as a key, a merge or {@code PARTITIONED BY}. */
public final class ListedColumns {
  private final List<Column> among;
  private final String owner;
  private final Consumer<Diagnostic> problems;
  private final Set<List<String>> seen = new HashSet<>();

  /**
   * Creates a checker for one list of columns.
   *
   * @param among the columns that the list may name
   * @param owner the subject of the message "... has no column"
   * @param problems receives the diagnostics
   */
  public ListedColumns(List<Column> among, String owner, Consumer<Diagnostic> problems) {
    this.among = among;
    this.owner = owner;
    this.problems = problems;
  }

  /**
   * Looks up a whole list, and returns the columns that exist. If {@code compared} is set, their
   * values will be sorted or grouped, so a type that Spark cannot compare is an error.
   */
  public static List<Column> find(
      List<Name> names,
      List<Column> among,
      String owner,
      boolean compared,
      Consumer<Diagnostic> problems) {
    ListedColumns list = new ListedColumns(among, owner, problems);
    List<Column> found = new ArrayList<>();
    for (Name name : names) {
      list.next(name)
          .ifPresent(
              column -> {
                found.add(column.bare());
                if (compared && !column.type().isOrderable()) {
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
              });
    }
    return List.copyOf(found);
  }

  /**
   * Looks up the next name of the list. An unknown or repeated name is reported, and gives nothing.
   */
  public Optional<Column> next(Name name) {
    Optional<Column> column = Column.find(among, name.text());
    return accepts(new DottedName(List.of(name)), column.isPresent(), () -> Column.names(among))
        ? column
        : Optional.empty();
  }

  /**
   * Checks the next dotted name of the list. Reports it and returns false if it does not exist or
   * is repeated. {@code choices} are the names to suggest.
   */
  public boolean accepts(DottedName path, boolean exists, Supplier<List<String>> choices) {
    if (!exists) {
      problems.accept(
          Code.UNKNOWN_NAME.at(
              path.span(),
              owner + " has no column `" + path + "`",
              Suggestions.didYouMean(
                  path.toString(), choices.get(), "use " + Suggestions.oneOf(choices.get()))));
      return false;
    }
    boolean isNew = seen.add(path.keys());
    if (!isNew) {
      problems.accept(
          Code.REPEATED.at(path.span(), "`" + path + "` is given twice", "keep one of them"));
    }
    return isNew;
  }

  /** How many columns have been accepted. */
  public int size() {
    return seen.size();
  }
}
