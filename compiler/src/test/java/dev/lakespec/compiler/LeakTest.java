package dev.lakespec.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Every way through a query carries a sensitive value along, and only a count or an author stops
 * it.
 */
class LeakTest {
  private static final String LAKE =
      """
      LAYER files FILES PATH '{entity}';
      LAYER r;
      LAYER pub PATH 'pub/{entity}/{confidentiality}';
      ENTITY r.p (id INT, email STRING SENSITIVE, city STRING, tags ARRAY<STRING> SENSITIVE, pay INT SENSITIVE);
      ENTITY r.o (id INT, email STRING, note STRING);
      ENTITY r.generated (email STRING SENSITIVE, initial STRING GENERATED ALWAYS AS (substring(email, 1, 1)));
      ENTITY r.filled (copy STRING BACKFILL (email), email STRING SENSITIVE);
      ENTITY r.checked (id INT, CONSTRAINT known EXPECT (email IS NOT NULL) ON VIOLATION QUARANTINE) AS SELECT id, email FROM p;
      ENTITY r.unchecked (n INT) UNCHECKED READS (r.p) AS SELECT id AS n FROM r.p QUALIFY true;
      ENTITY r.coarse (band INT DECLASSIFIED) AS SELECT pay % 10 AS band FROM p;
      ENTITY r.versions MERGE BY (id) SEQUENCE BY (pay) HISTORY AS SELECT id, pay FROM STREAM p;
      ENTITY files.f (id INT, email STRING SENSITIVE) FORMAT json PARTITIONED BY (email);
      ENTITY files.copy (id INT) COPY FROM files.g;
      ENTITY files.g (id INT, email STRING SENSITIVE) FORMAT json;
      VIEW r.v (contact, town) AS SELECT email, city FROM p;
      EXTERNAL crm.people (phone STRING SENSITIVE);
      EXTERNAL FUNCTION ai_mask(STRING) RETURNS STRING;
      MACRO domain(text) AS (split(ai_mask(text), '@')[1]);
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT email AS x FROM r.p",
        "SELECT * EXCEPT (tags, pay) FROM r.p",
        "SELECT sha2(email, 256) AS x FROM r.p",
        "SELECT CASE WHEN pay > 100 THEN 'high' ELSE 'low' END AS x FROM r.p",
        "SELECT max(email) AS x FROM r.p",
        "SELECT sum(id) FILTER (WHERE pay > 1) AS x FROM r.p",
        "SELECT email AS x FROM r.p GROUP BY ROLLUP (email, city)",
        "SELECT DISTINCT email AS x FROM r.p",
        "SELECT count(*) || max(email) AS x FROM r.p",
        "WITH a AS (SELECT email AS e FROM r.p), b AS (SELECT e AS x FROM a) SELECT * FROM b",
        "WITH a AS (SELECT id, email FROM r.p) SELECT two.email AS x FROM a one JOIN a two USING (id)",
        "WITH RECURSIVE t (x, y, z) AS (SELECT city, city, email FROM r.p UNION ALL SELECT y, z, z FROM t) SELECT x FROM t",
        "SELECT x FROM (SELECT email FROM r.p) AS t (x)",
        "SELECT (SELECT max(email) FROM r.p) AS x FROM r.o",
        "SELECT (SELECT upper(p.email)) AS x FROM r.p",
        "SELECT email IN (SELECT email FROM r.p) AS x FROM r.o",
        "SELECT x FROM r.p, LATERAL (SELECT p.email AS x)",
        "SELECT note AS x FROM r.o UNION ALL SELECT email FROM r.p",
        "SELECT email AS x FROM r.o INTERSECT SELECT email FROM r.p",
        "SELECT email AS x FROM r.p EXCEPT SELECT email FROM r.o",
        "SELECT email AS x FROM r.o FULL JOIN r.p USING (email)",
        "SELECT lag(email) OVER (ORDER BY id) AS x FROM r.p",
        "SELECT rank() OVER (ORDER BY pay) AS x FROM r.p",
        "SELECT transform(tags, t -> upper(t)) AS x FROM r.p",
        "SELECT transform(array(1), n -> email) AS x FROM r.p",
        "SELECT explode(tags) AS x FROM r.p",
        "SELECT x FROM r.p LATERAL VIEW posexplode(split(email, '')) AS n, x",
        "SELECT x FROM r.p, LATERAL explode(tags) AS t (x)",
        "SELECT x FROM r.p UNPIVOT (x FOR name IN (city, email))",
        "SELECT x FROM (SELECT id, city, email FROM r.p) PIVOT (max(email) FOR city IN ('Bonn' AS x))",
        "SELECT struct(id, email) AS x FROM r.p",
        "SELECT s.inner.email AS x FROM (SELECT named_struct('inner', struct(id, email)) AS s FROM r.p)",
        "SELECT CAST(struct(email, city) AS STRUCT<city: STRING, email: STRING>).city AS x FROM r.p",
        "SELECT s.a AS x FROM (SELECT struct(city AS a, city AS b) AS s FROM r.p UNION ALL SELECT struct(email AS b, city AS a) FROM r.p)",
        "SELECT map(email, 1) AS x FROM r.p",
        "SELECT to_json(struct(*)) AS x FROM r.p",
        "SELECT nullif(city, email) AS x FROM r.p",
        "SELECT x FROM (SELECT email AS e, upper(e) AS x FROM r.p)",
        "FROM r.p |> EXTEND email AS x |> SELECT x",
        "SELECT domain(email) AS x FROM r.p",
        "SELECT contact AS x FROM r.v",
        "SELECT phone AS x FROM crm.people",
        "SELECT initial AS x FROM r.generated",
        "SELECT copy AS x FROM r.filled",
        "SELECT email AS x FROM r.checked_error",
        "SELECT n AS x FROM r.unchecked",
        "SELECT __START_AT AS x FROM r.versions",
        "SELECT email AS x FROM STREAM r.p WITH (readChangeFeed = true)",
        "SELECT _rescued_data AS x FROM STREAM files.f",
        "SELECT _rescued_data AS x FROM files.copy",
        "SELECT _metadata.file_path AS x FROM files.f",
      })
  void isRefused(String query) {
    assertThat(Specs.check(LAKE + "ENTITY pub.t AS " + query).diagnostics())
        .extracting(Diagnostic::code)
        .containsExactly(Code.LEAK);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "AS SELECT count(email) AS a, count(DISTINCT email) + 1 AS b, count(*) FILTER (WHERE pay > 1) AS c FROM r.p",
        "AS SELECT count(email) OVER (PARTITION BY pay) AS x FROM r.p",
        "AS SELECT (SELECT count(*) FROM r.p WHERE p.email = o.email) AS x FROM r.o",
        "AS SELECT city FROM r.p WHERE email LIKE '%@example.com' GROUP BY city, email ORDER BY email",
        "AS SELECT note FROM r.o JOIN r.p ON o.email = p.email",
        "AS SELECT email FROM r.o EXCEPT SELECT email FROM r.p",
        "AS SELECT s.city FROM (SELECT struct(email, city) AS s FROM r.p)",
        "AS WITH a AS (SELECT email, city FROM r.p) SELECT one.city FROM a one JOIN a two USING (email)",
        "AS SELECT town FROM r.v",
        "AS SELECT band FROM r.coarse",
        "AS SELECT id, _metadata.file_modification_time FROM files.f",
        "(x STRING DECLASSIFIED) AS SELECT domain(email) AS x FROM r.p",
        "(id INT, CONSTRAINT known EXPECT (email IS NOT NULL) ON VIOLATION DROP ROW) AS SELECT id, email FROM r.p",
        "CONFIDENTIALITY sensitive AS SELECT * FROM r.p",
      })
  void passes(String entity) {
    assertThat(Specs.valid(LAKE + "ENTITY pub.t " + entity).files())
        .containsKey("local/ddl/pub/t.sql");
  }

  @Test
  void aCopiedFileIsAsSensitiveAsAllItsColumns() {
    assertThat(
            Specs.check(
                    LAKE
                        + """
        LAYER open FILES PATH 'open/{confidentiality}/{entity}';
        ENTITY open.ids (id INT) CONFIDENTIALITY general COPY FROM files.g;
        """)
                .diagnostics())
        .extracting(Diagnostic::code)
        .containsExactly(Code.LEAK);
  }
}
