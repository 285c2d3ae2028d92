package dev.lakespec.tests;

import java.util.Random;

/**
 * Random queries with {@code QUALIFY}. Each has one right result: every window and every {@code
 * LIMIT} has a total order, or ties that do not matter.
 */
final class QualifyQueries {
  static final String TABLE =
      "WITH t (id, k, n, s) AS (VALUES (1, 'a', 5, named_struct('f', 1)), (2, 'A', 5, named_struct('f', 2)), (3, 'a', NULL, NULL), (4, 'b', 1, named_struct('f', 2)),"
          + " (5, 'B', 7, named_struct('f', 1)), (6, NULL, 2, named_struct('f', 3)), (7, 'b', 7, named_struct('f', 3)), (8, 'c', -3, named_struct('f', 1)))\n";

  private final Random random;

  QualifyQueries(long seed) {
    this.random = new Random(seed);
  }

  private String any(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** A query that reads {@link #TABLE}. */
  String next() {
    return switch (random.nextInt(9)) {
      case 0 -> "SELECT count(*) AS c FROM (" + block() + ")";
      case 1 ->
          "SELECT id FROM t WHERE n IN (SELECT n FROM "
              + source()
              + " QUALIFY "
              + window("k", "n")
              + " = 1)";
      case 2 ->
          "SELECT id FROM t QUALIFY "
              + window("k", "n")
              + " = 1 UNION ALL SELECT n FROM t QUALIFY "
              + window("n", "k")
              + " > 1 ORDER BY id LIMIT 4";
      case 3 ->
          "SELECT id, "
              + window("k", "n")
              + " AS w FROM t QUALIFY w "
              + any("IN", "<=")
              + " (SELECT n FROM t x WHERE n > 0 QUALIFY row_number() OVER (ORDER BY n) = 2)";
      default -> block();
    };
  }

  private String block() {
    return random.nextInt(3) == 0 ? grouped() : plain();
  }

  private String source() {
    return any(
        "t",
        "t",
        "t WHERE id <> 4 OR n = 2",
        "t JOIN (SELECT id, 1 AS one FROM t) u USING (id)",
        "(SELECT * FROM t QUALIFY rank() OVER (ORDER BY id) > 1) t");
  }

  private String window(String partition, String order) {
    String over =
        "OVER ("
            + any("", "PARTITION BY " + partition + " ")
            + "ORDER BY "
            + order
            + any("", " DESC", " DESC NULLS FIRST");
    return any(
        "rank() " + over + ")",
        "dense_rank() " + over + ")",
        "count(*) " + over + " RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)");
  }

  private String comparison() {
    return any(" = 1", " <= 2", " BETWEEN 2 AND 3", " IN (1, 3)");
  }

  private String plain() {
    // Each list comes with a name that it defines, or passes on. An alias such as `n` hides a
    // column.
    String[] list =
        any(
                "*|n",
                "t.*|k",
                "id, k|k",
                "-n AS m, k|m",
                "lower(k) k, id|k",
                "-n AS n, t.id|n",
                "* EXCEPT (n, s)|k",
                "id, s.f|f",
                "id, s.*|f",
                "n % 2 AS odd, odd + 1 AS next|next")
            .split("\\|", -1);
    String key = any("n", "t.n", "s.f", "lower(k)", list[1], list[1]);
    String window = window(any("k", "t.k", list[1]), key);
    boolean selected = random.nextInt(3) == 0 && !window.contains(list[1]);
    boolean named = !selected && !window.contains(list[1]) && random.nextInt(3) == 0;
    String definition = window.substring(window.indexOf("OVER ") + "OVER ".length());
    boolean distinct = random.nextInt(4) == 0;
    return "SELECT "
        + (distinct ? "DISTINCT " : "")
        + list[0]
        + (selected ? ", " + window + " AS w" : "")
        + "\nFROM "
        + source()
        + (named ? " WINDOW win AS " + definition : "")
        + " -- a comment\nQUALIFY "
        + (selected ? "w" : named ? window.replace(definition, "win") : window)
        + comparison()
        + any(
            "",
            "",
            " AND n > 1",
            " OR t.id = 8",
            " OR " + list[1] + " IS NULL",
            " AND exists(array(n, 3), x -> x < id)",
            " OR NOT " + window("n", "id") + " = 1")
        + any(
            "",
            distinct
                ? "\nORDER BY ALL LIMIT 3"
                : "\nORDER BY "
                    + any("n", "t.n DESC", "abs(n)", list[1])
                    + ", id LIMIT 3"
                    + any("", " OFFSET 1"));
  }

  private String grouped() {
    String[] group =
        any(
                "k|k",
                "k|ALL",
                "t.k|1",
                "lower(k) AS k|lower(k)",
                "k|ROLLUP (k)",
                "n % 2 AS k|n % 2",
                "k|k, n")
            .split("\\|", -1);
    String total = any("total", "n");
    String window = window(any("k", total), any(total, "k"));
    boolean distinct = random.nextInt(4) == 0;
    return "SELECT "
        + (distinct ? "DISTINCT " : "")
        + group[0]
        + ", sum(n) AS "
        + total
        + "\nFROM "
        + source()
        + "\nGROUP BY "
        + group[1]
        + any("", " HAVING count(n) > 0")
        + "\nQUALIFY "
        + window
        + comparison()
        + any("", " OR " + total + " < 0")
        + any(
            "",
            "\nORDER BY "
                + (distinct ? "" : any("", "count(*), ", "sum(n) DESC, "))
                + "2, 1 LIMIT 2");
  }
}
