package dev.lakespec.compiler;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.diagnostic.DiagnosticPrinter;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.plan.Step;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Databricks' additions to Spark SQL. {@code DialectIT} and {@code NewerSparkIT} run the
 * translations.
 */
class DialectTest {
  private static final String HEAD =
      """
      LAKE l; LAYER r; LAYER m;
      ENVIRONMENT local; ENVIRONMENT prod (target = 'dlt', catalog = 'main');
      ENTITY r.t (id INT NOT NULL, k STRING, n INT, raw STRING SENSITIVE, v VARIANT, qualify INT, s STRUCT<a: INT>);
      """;

  private static String queryIn(Compilation project, String environment) {
    return project
        .deployment(environment)
        .orElseThrow()
        .model()
        .entities()
        .get(new EntityName("m", "x"))
        .query()
        .text();
  }

  private static String problems(String spec) {
    return new DiagnosticPrinter(false).print(Specs.check(HEAD + spec).diagnostics());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      SELECT iff(n > 0, k, 'x') AS a FROM r.t | SELECT if(n > 0, k, 'x') AS a FROM r.t
      SELECT charindex('a', k) + CHARINDEX('a', k, 2) AS a, getdate() AS b FROM r.t | SELECT locate('a', k) + locate('a', k, 2) AS a, current_timestamp() AS b FROM r.t
      SELECT 1 + t.k?::int * 2 AS a FROM r.t | SELECT 1 + try_cast(t.k AS int) * 2 AS a FROM r.t
      SELECT split(k, ',')[0]?::decimal(9, 2)?::string AS a FROM r.t | SELECT try_cast(try_cast(split(k, ',')[0] AS decimal(9, 2)) AS string) AS a FROM r.t
      SELECT CASE WHEN n > 0 THEN k END?::date AS a FROM r.t | SELECT try_cast(CASE WHEN n > 0 THEN k END AS date) AS a FROM r.t
      SELECT max(k) OVER ()?::int AS a, v:a?::array<int> AS b FROM r.t | SELECT try_cast(max(k) OVER () AS int) AS a, try_cast(v:a AS array<int>) AS b FROM r.t
      SELECT raw:['A']::int FROM r.t | SELECT get_json_object(raw, '$.A')::int AS A FROM r.t
      SELECT v:a.b, struct(raw:['c']) AS s FROM r.t | SELECT v:a.b, struct(get_json_object(raw, '$.c') AS c) AS s FROM r.t
      SELECT id FROM STREAM r.t WITH (SKIPCHANGECOMMITS) | SELECT id FROM STREAM r.t WITH (skipChangeCommits = true)
      SELECT qualify, rank() OVER (ORDER BY qualify) - qualify AS b FROM r.t qualify WHERE n > qualify - 1 |
      SELECT a, rank() OVER (ORDER BY a) AS b FROM (SELECT 1) qualify (a) |
      SELECT c, rank() OVER (ORDER BY c) AS b FROM r.t LATERAL VIEW explode(array(1)) qualify c |
      SELECT CAST(s AS STRUCT<b: BIGINT>) AS a, v:x[0]::int AS b FROM r.t |
      WITH iff (a, b, c) AS (SELECT 1, 2, 3) SELECT a FROM iff |
      """)
  void databricksGetsAQueryAsWrittenAndSparkGetsItsEqual(String written, String portable) {
    Compilation project = Specs.valid(HEAD + "ENTITY m.x AS " + written);
    assertThat(queryIn(project, "prod")).isEqualTo(written);
    assertThat(queryIn(project, "local")).isEqualTo(portable == null ? written : portable);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      ENTITY m.x AS SELECT id FROM r.t QUALIFY n = 1 | `QUALIFY` filters on a window function
      ENTITY m.x AS SELECT id FROM r.t QUALIFY rank() OVER (ORDER BY nn) = 1 | there is no column `nn` here
      ENTITY m.x AS SELECT k, sum(n) AS s FROM r.t GROUP BY ALL QUALIFY rank() OVER (ORDER BY id) = 1 | there is no column `id` here
      ENTITY m.x AS SELECT id FROM STREAM r.t QUALIFY rank() OVER (ORDER BY n) = 1 | Spark cannot run this query on a stream
      ENTITY m.x AS SELECT iff(true, 1) AS a FROM r.t | call it as `iff(condition, if_true, if_false)`
      ENTITY m.x AS SELECT rwa:a FROM r.t | did you mean `raw`?
      ENTITY m.x AS SELECT n:a FROM r.t | needs a STRING or a VARIANT, and not INT
      ENTITY m.x AS SELECT raw:a['A'] FROM r.t | in the environment `local` a path cannot name `A` both
      ENTITY m.x CONFIDENTIALITY general AS SELECT raw:email FROM r.t | LS0701
      ENTITY m.t (id INT); ENTITY m.x AS SELECT id FROM LIVE.t | write `m.t` or `r.t`
      ENTITY m.x AS SELECT id FROM LIVE.tt | no layer has an entity `tt`
      ENTITY m.x AS SELECT id FROM table_changes('r.' 't', n) | takes a table's name in quotes
      VIEW m.v AS SELECT id FROM r.t; ENTITY m.x AS SELECT id FROM table_changes('v', 0) | `m.v` is not a table
      ENTITY m.x AS SELECT id, _change_type FROM table_changes('r.t', 0) | as in `_change_type AS change_type`
      VIEW m.v AS SELECT id FROM table_changes('r.t', 0) | in the environment `local` a view cannot call `table_changes`
      ENTITY m.v AS SELECT id FROM r.t; ENTITY m.x AS SELECT id FROM table_changes('v', 0) | a materialized view, which has no change feed
      ENTITY m.x AS SELECT ai_extract(k, array('a')) AS a FROM r.t | declare its types with EXTERNAL FUNCTION
      ENTITY m.x GRANT MODIFY TO 'a' AS SELECT id FROM r.t | a materialized view, which nobody can modify
      ENTITY m.x AS SELECT input_file_name() AS f FROM r.t | in the environment `prod` Unity Catalog refuses
      ENTITY m.x AS SELECT ai_gen(k) AS a FROM r.t | IMPORT std.databricks
      IMPORT std.databricks; ENTITY m.x AS SELECT ai_gen(k) AS a FROM r.t | in the environment `local` there is no `ai_gen`
      IMPORT std.databricks; ENTITY m.x AS SELECT ai_summarize() AS a FROM r.t | takes 1 or 2 arguments, not 0
      ENTITY m.x (t INT REFERENCES r.t) | `r.t` has no primary key to refer to
      EXTERNAL a.b (id INT PRIMARY KEY) | an EXTERNAL table takes no `PRIMARY KEY`
      ENTITY m.x (id INT) PARTITIONED BY (id) CLUSTER BY AUTO | partitioned or clustered, not both
      """)
  void aMistakeIsExplained(String spec, String message) {
    assertThat(problems(spec)).contains(message);
  }

  @Test
  void theHintForReadingFilesInAQueryIsASpecThatCompiles() {
    for (String call :
        List.of(
            "STREAM read_files('s3://b/orders/*.json', format => 'json', schema => 'id INT', multiLine => true, inferColumnTypes => true)",
            "cloud_files('s3://b/orders/*.json', 'json', map('schema', 'id INT', 'multiLine', 'true'))")) {
      String files =
          "ENTITY landing.orders (id INT) FORMAT json OPTIONS (multiLine = 'true', pathGlobFilter = '*.json') LOCATION 's3://b/orders';";
      assertThat(problems("ENTITY m.x AS SELECT * FROM " + call))
          .contains(files, "FROM STREAM landing.orders");
      Specs.valid(
          HEAD
              + "LAYER landing FILES;"
              + files
              + "ENTITY m.x AS SELECT * FROM STREAM landing.orders");
    }
  }

  @Test
  void theProjectsOwnNamesWin() {
    Compilation project =
        Specs.valid(
            HEAD
                + """
        IMPORT std.databricks;
        LAYER live; ENTITY live.t (own INT);
        MACRO iff(a) AS (a + 1); MACRO secret() AS ('none');
        EXTERNAL FUNCTION getdate(INT) RETURNS DATE; EXTERNAL FUNCTION ai_gen(INT) RETURNS INT;
        ENTITY m.x AS SELECT iff(own) AS a, secret() AS b, getdate(1) AS c, ai_gen(1) AS d FROM LIVE.t
        """);
    assertThat(queryIn(project, "local"))
        .isEqualTo("SELECT own + 1 AS a, 'none' AS b, getdate(1) AS c, ai_gen(1) AS d FROM LIVE.t");
  }

  @Test
  void theLibrarysFunctionsHaveTypesAndLineage() {
    Entity entity =
        Specs.entity(
            Specs.valid(
                HEAD.replace("ENVIRONMENT local;", "")
                    + """
        IMPORT std.databricks;
        ENTITY m.x AS SELECT h3_toparent(k, 3) AS a, h3_kring(h3_longlatash3(n, n, 9), 1) AS b, ai_summarize(raw:text, 20) AS c FROM LIVE.t
        """),
            "m",
            "x");
    assertThat(entity.columns())
        .extracting(column -> column.type().sql())
        .containsExactly("STRING", "ARRAY<BIGINT>", "STRING");
    assertThat(entity.lineage().of("c")).extracting(Origin::column).containsExactly("raw");
  }

  @Test
  void aMacroMayHoldTheDialectAndRepeatAQuery() {
    Compilation project =
        Specs.valid(
            HEAD
                + """
        MACRO field(json) AS (iff(json:['a'] = '', NULL, json:['a']?::int));
        ENTITY m.x AS SELECT field((SELECT k FROM r.t QUALIFY row_number() OVER (ORDER BY id) = 1)) AS a
        """);
    assertThat(project.files().get("prod/dlt/m/x.sql").split("FROM main.r.t QUALIFY", -1))
        .hasSize(3);
  }

  @Test
  void aKeyOnAColumnIsTheKeyOfTheTable() {
    assertThat(
            Specs.valid(
                    HEAD
                        + "ENTITY m.p (id INT PRIMARY KEY); ENTITY m.c (p INT DEFAULT 1 REFERENCES p, q INT CONSTRAINT other FOREIGN KEY REFERENCES m.p (id))")
                .files())
        .isEqualTo(
            Specs.valid(
                    HEAD
                        + "ENTITY m.p (id INT NOT NULL, PRIMARY KEY (id)); ENTITY m.c (p INT DEFAULT 1, q INT, FOREIGN KEY (p) REFERENCES m.p (id), CONSTRAINT other FOREIGN KEY (q) REFERENCES m.p (id))")
                .files());
  }

  @Test
  void automaticClusteringIsPlannedOnlyOnDatabricks() {
    List<Compilation> specs =
        Stream.of("", "CLUSTER BY AUTO", "CLUSTER BY (auto)")
            .map(clause -> Specs.valid(HEAD + "ENTITY m.x (auto INT) " + clause))
            .toList();
    assertThat(steps(specs.get(0), specs.get(1), "local")).isEmpty();
    assertThat(steps(specs.get(1), specs.get(1), "prod")).isEmpty();
    assertThat(steps(specs.get(0), specs.get(1), "prod")).contains("CLUSTER BY AUTO");
    assertThat(steps(specs.get(1), specs.get(0), "prod")).contains("CLUSTER BY NONE");
    assertThat(steps(specs.get(1), specs.get(2), "prod")).contains("CLUSTER BY (auto)");
  }

  private static String steps(Compilation from, Compilation to, String environment) {
    return to
        .deployment(environment)
        .orElseThrow()
        .reviewFrom(from.deployment(environment).orElseThrow())
        .plan()
        .steps()
        .stream()
        .map(Step::toString)
        .collect(joining());
  }
}
