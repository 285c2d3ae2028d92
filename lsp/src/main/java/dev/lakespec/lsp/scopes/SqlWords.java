package dev.lakespec.lsp.scopes;

import java.util.Set;

/** The words that give a query its shape. */
final class SqlWords {
  static final Set<String> QUERY_STARTS = words("select with from values table");
  static final Set<String> SET_OPERATORS = words("union intersect except minus");
  static final Set<String> CLAUSES =
      words("select from where group having qualify window order sort cluster distribute limit");
  static final Set<String> TAKE_BY = words("group order sort cluster distribute partition");
  static final Set<String> JOIN_KINDS =
      words("natural inner left right full outer cross semi anti");
  static final Set<String> NESTED_TYPES = words("array map struct");

  /** An operand follows each of these. */
  static final Set<String> OPERATORS =
      words(
          "and or not is in like ilike rlike regexp between case when then else div distinct all any some exists by as on from for where having qualify escape over collate interval");

  /** These end an expression, and are no alias. */
  static final Set<String> ENDINGS = words("end null true false unknown");

  static final Set<String> UNITS =
      words(
          "year years month months week weeks day days hour hours minute minutes second seconds millisecond milliseconds microsecond microseconds");

  /** These may follow a table, and are no alias. */
  static final Set<String> AFTER_A_TABLE =
      words(
          "on using join lateral pivot unpivot tablesample watermark with natural inner left right full cross semi anti");

  private SqlWords() {}

  private static Set<String> words(String spaced) {
    return Set.of(spaced.split(" ", -1));
  }
}
