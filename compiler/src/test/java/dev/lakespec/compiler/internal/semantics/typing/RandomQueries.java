package dev.lakespec.compiler.internal.semantics.typing;

import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.StructType;

/** Writes seeded random queries over two tables. Most are plain, and many have a mistake. */
final class RandomQueries {
  static final Map<List<String>, Input> TABLES =
      Map.of(
          List.of("s", "t"),
          table(
              "t",
              "id INT, big BIGINT, tiny TINYINT, x DOUBLE, f FLOAT, d DECIMAL(9, 2), wide DECIMAL(38, 10), name STRING,"
                  + " code VARCHAR(3), ok BOOLEAN, day DATE, at TIMESTAMP, plain TIMESTAMP_NTZ, bytes BINARY,"
                  + " tags ARRAY<STRING>, counts MAP<STRING, INT>, home STRUCT<zip: INT, city: STRING>, doc VARIANT"),
          List.of("s", "u"),
          table("u", "id SMALLINT, Label STRING, price DECIMAL(9, 2), t STRUCT<name: INT>"));

  /**
   * Each {@code ?} is an expression, {@code !} most likely a condition, and {@code &} repeats one
   * expression.
   */
  private static final List<String> QUERIES =
      words(
          """
          SELECT ? AS a FROM s.t; SELECT ? a, ? AS b FROM s.t WHERE !; SELECT ? AS id, id AS b FROM s.t;
          SELECT ? AS a, a AS b FROM s.t; SELECT DISTINCT ? AS a, NAME FROM s.t; SELECT * FROM STREAM s.t WHERE !;
          SELECT u.*, ? AS a FROM s.t LEFT JOIN s.u ON t.id = u.id; SELECT t.*, ? AS a FROM s.t FULL OUTER JOIN s.u ON !;
          SELECT ? AS a, label FROM STREAM(s.t) LEFT JOIN s.u ON !; SELECT ? AS a FROM s.u RIGHT JOIN STREAM s.t ON !;
          SELECT ? AS a FROM STREAM s.t t JOIN s.u v ON ! CROSS JOIN s.u; SELECT * FROM STREAM s.t LEFT ANTI JOIN s.u ON !;
          SELECT one.name, two.big AS b FROM s.t one JOIN s.t two ON one.id = two.big;
          SELECT *, ? AS a FROM s.t LEFT SEMI JOIN s.u ON !; SELECT ? AS a, v.label FROM s.t, s.u JOIN s.u AS v ON ! WHERE !;
          SELECT name, sum(?) AS a, count(DISTINCT ?) AS n FROM s.t GROUP BY name;
          SELECT & AS a, count(*) AS n, max(?) AS b FROM s.t, s.u GROUP BY &; SELECT ? AS a, count(?) AS n FROM s.t GROUP BY 1;
          SELECT ? AS a, avg(?) + 1 AS n FROM s.t GROUP BY a; SELECT ? AS big, count(1) AS n FROM s.t GROUP BY big;
          SELECT coalesce(&, ?) AS a FROM s.t GROUP BY &, ?; SELECT ? AS a, ? AS b, min(?) AS c FROM s.t GROUP BY ALL;
          SELECT name, max(?) AS big FROM s.t GROUP BY name, ok HAVING count(*) > 1 AND (! OR min(?) IS NULL);
          SELECT & AS a FROM s.t GROUP BY & HAVING & IS NOT NULL; SELECT t.id, count(*) AS n FROM s.t GROUP BY id HAVING ok OR id > 1;
          SELECT min(?) AS a FROM s.t; SELECT count(*) AS n, ? AS a FROM STREAM s.t;
          SELECT lag(?) OVER (PARTITION BY name ORDER BY ?) AS a, id FROM s.t; SELECT lead(?, ?) OVER (ORDER BY id DESC NULLS LAST, ?) AS a FROM s.t;
          SELECT sum(?) OVER (ORDER BY ? ROWS BETWEEN 2 PRECEDING AND CURRENT ROW) + 1 AS a FROM s.t;
          SELECT rank() OVER (PARTITION BY ?, ? ORDER BY ? DESC) AS a FROM s.t; SELECT count(?) OVER (PARTITION BY ?) AS a, max(?) OVER () AS b FROM s.t;
          SELECT last(?) OVER (ORDER BY ? ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS a FROM s.t;
          WITH c AS (SELECT *, row_number() OVER (PARTITION BY id ORDER BY ?) AS n FROM s.t WHERE !) SELECT ? AS a FROM c t WHERE n = 1;
          WITH c AS (SELECT ? AS a, big FROM s.t), e AS (SELECT * FROM s.u WHERE id > 0) SELECT c.*, coalesce(c.a, c2.big) AS b FROM c JOIN c c2 ON c.a = c2.a;
          WITH c AS (SELECT ? AS a, count(*) AS n FROM s.t GROUP BY 1) SELECT count(a) AS a, sum(n) AS n, count(*) AS m FROM c;
          WITH c AS (SELECT ? AS a FROM STREAM s.t) SELECT * FROM c UNION ALL SELECT ? FROM STREAM s.t;
          SELECT q.a FROM (SELECT ? AS a FROM s.t WHERE ok) q WHERE a IS NOT NULL; SELECT * FROM (SELECT ? AS a, id FROM s.t ORDER BY a) LIMIT 3;
          SELECT ? AS a FROM s.t UNION ALL SELECT ? AS b FROM s.t; SELECT ? AS a FROM s.t UNION SELECT ? AS b FROM s.t UNION ALL SELECT ? AS c FROM s.t ORDER BY a LIMIT 1;
          SELECT ? AS a FROM s.t UNION ALL SELECT ? AS b FROM s.t UNION ALL SELECT ? AS c FROM s.t;
          SELECT ? AS id, name FROM s.t ORDER BY id DESC, 2 LIMIT 10; SELECT name, sum(?) AS big FROM s.t GROUP BY name ORDER BY big LIMIT 5""");

  private static final List<String> LEAVES =
      words(
          """
          t.id; big; big; tiny; x; f; d; d; wide; name; name; t.`name`; CODE; ok; day; at; plain; bytes; tags; counts; home; home.city; doc; label; price;
          0; 1; 3; -1; - 7; 256; 40; 1.50; -0.5; 2L; 3e0; '7'; ''; 'a%'; 'month'; 'yyyy-MM'; '[\\\\'; 'it''s'; r'^\\d\\'; 'today'; NULL; true; DATE '2024-01-01'; DATE '2024-02-30'""");

  private static final List<String> CONDITIONS =
      words(
          "ok; NOT ok; ? = ?; ? <> ?; ? != ?; ? IS NULL; ? IS NOT NULL AND !; (! OR !); ! AND ! AND !; ? NOT IN (?, ?); ? IN (1, 2, 3); ? NOT BETWEEN ? AND ?;"
              + " ? IS DISTINCT FROM ?; ? IS NOT DISTINCT FROM ?; ? NOT LIKE ?; ?");

  /** Those of the type table are added to these. */
  private static final List<String> EXPRESSIONS =
      words(
          """
          (!); ? + ? * ?; ? - ? - ?; -?; ? || ? || ?; ?::string; ?::decimal(5, 1); CASE WHEN ! THEN ? END; CASE WHEN ! THEN ? WHEN ! THEN ? ELSE ? END;
          CASE ? WHEN ? THEN ? END; coalesce(?, ?, ?); coalesce(?, ?, ?, ?); greatest(?, ?, ?); concat(?, ?, ?); concat_ws('-', ?, ?, ?);
          CAST(? AS DECIMAL(38, 37)); CAST(? AS VARCHAR(2)); ? /* a note */; explode(?)""");

  /** Mistakes are made by putting one of these in, or by taking a token out. */
  private static final List<String> NOISE =
      words(
          "(; ); ,; .; *; -; =; <; |; :; AS; NOT; DISTINCT; ALL; 1; 'x'; id; t; STREAM; OVER; WITH; /*+ x */");

  private static final List<String> CALLS =
      TypeTableTest.questions().stream()
          .map(TypeQuestion::template)
          .filter(sql -> !sql.startsWith("SELECT"))
          .map(sql -> sql.replaceAll("[#$~@]", "?"))
          .map(sql -> sql.matches("\\w+\\(.*") ? sql : "(" + sql + ")")
          .toList();

  private final Random random;

  RandomQueries(long seed) {
    this.random = new Random(seed);
  }

  private static List<String> words(String list) {
    return List.of(list.split(";\\s", -1));
  }

  private static Input table(String name, String columns) {
    return new Input(
        List.of("s", name),
        Arrays.stream(StructType.fromDDL(columns).fields()).map(SparkTypes::fromSpark).toList());
  }

  String query() {
    return perhapsDamaged(filled(pick(QUERIES).replace("&", filled("?", 2)), 2));
  }

  String expression() {
    return perhapsDamaged(filled(random.nextBoolean() ? "!" : "?", 3));
  }

  private String perhapsDamaged(String sql) {
    if (random.nextInt(8) > 0) {
      return sql;
    }
    List<String> tokens =
        new ArrayList<>(SqlScanner.tokens(sql).all().stream().map(Token::text).toList());
    int at = random.nextInt(tokens.size());
    tokens.set(
        at,
        random.nextBoolean()
            ? ""
            : pick(NOISE) + (random.nextBoolean() ? " " : "") + tokens.get(at));
    return String.join("", tokens);
  }

  private String filled(String form, int depth) {
    return Pattern.compile("\\?|!(?!=)")
        .matcher(form)
        .replaceAll(
            hole ->
                Matcher.quoteReplacement(
                    hole.group().equals("!")
                        ? depth <= 0 ? "ok" : filled(pick(CONDITIONS), depth - 1)
                        : random.nextInt(3) >= depth
                            ? pick(LEAVES)
                            : filled(
                                pick(random.nextInt(4) == 0 ? EXPRESSIONS : CALLS), depth - 1)));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
