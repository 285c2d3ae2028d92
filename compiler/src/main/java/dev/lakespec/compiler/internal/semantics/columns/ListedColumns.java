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
   * For one list. {@code owner} completes "... has no column", and {@code problems} takes what is
   * wrong with the list.
   */
  public ListedColumns(List<Column> among, String owner, Consumer<Diagnostic> problems) {
    this.among = among;
    this.owner = owner;
    this.problems = problems;
  }

  /**
   * The listed columns that exist. {@code compared} says whether their values are sorted or
   * grouped.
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

  /** The next column of the list; nothing if it is unknown or repeated. */
  public Optional<Column> next(Name name) {
    Optional<Column> column = Column.find(among, name.text());
    return accepts(new DottedName(List.of(name)), column.isPresent(), () -> Column.names(among))
        ? column
        : Optional.empty();
  }

  /**
   * Whether the next path of the list exists and is new. {@code choices} are the paths to suggest.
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
