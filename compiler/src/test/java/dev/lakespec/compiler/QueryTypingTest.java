package dev.lakespec.compiler;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.types.Column;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryTypingTest {
  private static final String TABLES =
      """
      LAYER f FILES PATH '{entity}';
      LAYER r;
      ENTITY f.files (id INT) FORMAT json;
      ENTITY r.t (id INT NOT NULL, name VARCHAR(9), tags ARRAY<STRING>, doc VARIANT, at TIMESTAMP, price DECIMAL(9, 2));
      EXTERNAL other.crm.people (id INT, born DATE);
      """;

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>>",
      quoteCharacter = '~',
      textBlock =
          """
      SELECT id, name FROM t =>> id INT, name STRING
      WITH t AS (SELECT 1L AS one), u AS (SELECT * FROM t) SELECT * FROM u =>> one BIGINT
      WITH t AS (SELECT id FROM t) SELECT * FROM t =>> id INT
      WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT * FROM n =>> i INT
      SELECT (SELECT max(born) FROM other.crm.people p WHERE p.id = t.id) AS b FROM t =>> b DATE
      SELECT id FROM t WHERE id IN (WITH x AS (SELECT id FROM t) SELECT * FROM x) =>> id INT
      SELECT sum(price) OVER w AS s FROM t WINDOW w AS (ORDER BY at) =>> s DECIMAL(19,2)
      SELECT id FROM t UNION SELECT 1L EXCEPT SELECT 2 INTERSECT SELECT 3 =>> id BIGINT
      SELECT place, tag FROM t LATERAL VIEW OUTER posexplode(tags) AS place, tag =>> place INT, tag STRING
      SELECT x.n FROM t, LATERAL (SELECT t.id + 1 AS n) x =>> n INT
      SELECT transform(tags, (x, i) -> length(x) + i) AS l FROM t =>> l ARRAY<INT>
      SELECT doc:a.b::int AS b FROM t =>> b INT
      SELECT * FROM (SELECT name, id FROM t) PIVOT (sum(id) FOR name IN ('a' AS a)) =>> a BIGINT
      SELECT * FROM (SELECT 1 AS a, 2 AS b) UNPIVOT (v FOR k IN (a, b)) =>> k STRING, v INT
      SELECT name, grouping(name) AS g FROM t GROUP BY CUBE (name) HAVING count(*) > 1 =>> name STRING, g TINYINT
      FROM t |> WHERE id > 0 |> AGGREGATE count(*) AS n GROUP BY name =>> name STRING, n BIGINT
      SELECT * FROM range(3) JOIN VALUES (1, 'a') v (k, s) =>> id BIGINT, k INT, s STRING
      SELECT id + 1 AS a, a * 2.0 AS b FROM t TABLESAMPLE (5 PERCENT) =>> a INT, b DECIMAL(13,1)
      SELECT /*+ BROADCAST(p) */ r.t.id FROM t JOIN other.crm.people p USING (id) =>> id INT
      SELECT id FROM t VERSION AS OF 1 =>> id INT
      SELECT from_json(name, 'a INT') AS j, current_date AS d FROM t =>> j STRUCT<a: INT>, d DATE
      SELECT *, _metadata.file_size FROM STREAM f.files =>> id INT, file_size BIGINT
      SELECT window.start, count(*) AS n FROM STREAM t WATERMARK at DELAY OF INTERVAL 1 HOUR GROUP BY window(at, '1 day') =>> start TIMESTAMP, n BIGINT
      """)
  void columnsAreInferred(String query, String columns) {
    Entity entity = Specs.entity(Specs.valid(TABLES + "ENTITY r.q AS " + query), "r", "q");
    assertThat(entity.columns().stream().map(Column::sql).collect(joining(", ")))
        .isEqualTo(columns);
  }

  @ParameterizedTest
  @CsvSource({
    "INT, BIGINT, true",
    "BIGINT, INT, false",
    "INT, DOUBLE, true",
    "BIGINT, DOUBLE, false",
    "INT, FLOAT, false",
    "INT, STRING, false",
    "INT, 'DECIMAL(12,2)', true",
    "INT, 'DECIMAL(11,2)', false",
    "'DECIMAL(9,2)', 'DECIMAL(10,4)', false",
    "DATE, TIMESTAMP_NTZ, true",
    "TIMESTAMP, DATE, false",
    "ARRAY<INT>, ARRAY<BIGINT>, true",
    "'STRUCT<a: INT, b: INT>', 'STRUCT<b: INT, a: INT>', false"
  })
  void aListedTypeMustHoldEveryValue(String given, String listed, boolean fits) {
    Compilation project =
        Specs.check(
            "LAYER r; ENTITY r.t (a "
                + given
                + "); ENTITY r.u (a "
                + listed
                + ") AS SELECT a FROM t");
    assertThat(project.diagnostics())
        .extracting(Diagnostic::code)
        .isEqualTo(fits ? List.of() : List.of(Code.CONTRACT));
  }
}
