package dev.lakespec.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.program.load.AssertionQuery;
import dev.lakespec.program.plan.Consent;
import dev.lakespec.program.plan.RuleChange;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * {@code REPAIR}, columns without a type, the checks of views, the evidence of assertions, and
 * variables.
 */
class CorrectionsTest {
  private static final String SOURCE =
      "LAYER r; ENTITY r.src (id INT, amount STRING, mail STRING SENSITIVE, day DATE);\n";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      ENTITY r.a (REPAIR x WHEN (id = 1) SET amount = (1)) AS SELECT * FROM r.src | this is INT, and the query gives `amount` as STRING
      ENTITY r.a (REPAIR x WHEN (id) SET amount = ('1')) AS SELECT * FROM r.src | a condition is a BOOLEAN
      ENTITY r.a (REPAIR x WHEN (id = 1) SET amont = ('1')) AS SELECT * FROM r.src | amont
      ENTITY r.a (REPAIR x WHEN (id = 1) SET id = (1), id = (2)) AS SELECT * FROM r.src | the new value of `id`
      ENTITY r.a (REPAIR x WHEN (true) SET id = (1), REPAIR X WHEN (true) SET id = (2)) AS SELECT * FROM r.src | the repair `X`
      ENTITY r.a (REPAIR x WHEN (rand() < 1) SET id = (1)) AS SELECT * FROM r.src | may not be random
      ENTITY r.a (REPAIR x WHEN (true) SET id = (1)) AS SELECT id, 1 AS _original FROM r.src | needs the column name `_original`
      ENTITY r.a (REPAIR x WHEN (true) SET day = (NULL)) REFRESH BY (day) AS SELECT * FROM r.src | a repair cannot set `day`
      ENTITY r.a (REPAIR x WHEN (true) SET amount = (mail)) CONFIDENTIALITY general AS SELECT id, amount, 'x' AS mail FROM r.src |
      ENTITY r.a (amount STRING, mail DECLASSIFIED, REPAIR x WHN (true) SET id = (1)) AS SELECT 1 | unexpected `WHN`
      ENTITY r.a (id INT, REPAIR x WHEN (true) SET id = (1)) | a table with no query takes no `REPAIR`
      ENTITY r.a (repair INT, set INT, REPAIR set WHEN (repair = 1) SET set = (2)) AS SELECT 1 AS repair, 2 AS set |
      ENTITY r.a (id COMMENT 'x') | `id` has no type, and there is no query
      ENTITY r.a (id) AS SELECT * FROM r.src | its name alone says nothing
      ENTITY r.a (idd COMMENT 'x') AS SELECT * FROM r.src | idd
      ENTITY r.a (id DEFAULT 1) AS SELECT * FROM r.src | `DEFAULT` needs one
      ENTITY r.a (id COMMENT 'x', day DATE) AS SELECT id, day, amount FROM r.src | does not list the query's column `amount`
      ENTITY r.a (id COMMENT 'x') CONFORM AS SELECT * FROM r.src | an entity that lists no columns
      ENTITY r.a (mail DECLASSIFIED) CONFIDENTIALITY general AS SELECT * FROM r.src |
      VIEW r.v (id INT) AS SELECT id FROM r.src | has the type that its query gives
      VIEW r.v (CONSTRAINT c EXPECT (id > 0) ON VIOLATION DROP ROW) AS SELECT id FROM r.src | a view stores no rows
      VIEW r.v (CONSTRAINT c CHECK (id > 0)) AS SELECT id FROM r.src | a view stores no rows
      VIEW r.v (PRIMARY KEY (day)) AS SELECT id FROM r.src | day
      VIEW r.v (id) AS SELECT id, day FROM r.src | lists 1 column
      ENTITY r.a AS SELECT var('region') AS v | the variable `region` has no value in the environment `local`
      ENTITY r.a AS SELECT var(amount) AS v FROM r.src | there is no function or macro `var`
      MACRO var(x) AS (x + 1); ENTITY r.a (v INT) AS SELECT var(id) AS v FROM r.src |
      ENVIRONMENT local (schema_prefix = '{user}_') | `{user}` has no value in the environment `local`
      """)
  void aMistakeIsReportedOnce(String statement, String message) {
    List<String> found =
        Specs.check(SOURCE + statement + ";").diagnostics().stream()
            .map(Diagnostic::message)
            .toList();
    if (message == null) {
      assertThat(found).isEmpty();
    } else {
      assertThat(found).singleElement().asString().contains(message);
    }
  }

  private static List<String> columnsOf(String statement) {
    return Specs.entity(Specs.valid(SOURCE + statement), "r", "a").columns().stream()
        .map(Column::sql)
        .toList();
  }

  @Test
  void aColumnWithoutATypeKeepsTheQuerys() {
    assertThat(
            columnsOf(
                "ENTITY r.a (DAY COMMENT 'When', id PRIMARY KEY) AS SELECT id, amount, day FROM r.src;"))
        .containsExactly("id INT NOT NULL", "amount STRING", "day DATE COMMENT 'When'");
    assertThat(columnsOf("ENTITY r.a (day, id BIGINT) AS SELECT id, day FROM r.src;"))
        .containsExactly("day DATE", "id BIGINT");
    assertThat(columnsOf("VIEW r.a (day COMMENT 'When') AS SELECT id, day FROM r.src;"))
        .containsExactly("id INT", "day DATE COMMENT 'When'");
    assertThat(columnsOf("VIEW r.a (id, day SENSITIVE) AS SELECT id, day FROM r.src;"))
        .containsExactly("id INT", "day DATE");
    assertThat(columnsOf("VIEW r.a (day COMMENT 'x', id) AS SELECT id, day FROM r.src;"))
        .as("by position, as in SQL")
        .containsExactly("day INT COMMENT 'x'", "id DATE");
    Deployment renamed =
        Specs.deployed(
            SOURCE
                + "ENTITY r.a (ident RENAMED FROM id) AS SELECT id AS ident, day FROM STREAM r.src;");
    assertThat(
            renamed
                .reviewFrom(
                    Specs.deployed(SOURCE + "ENTITY r.a AS SELECT id, day FROM STREAM r.src;"))
                .plan()
                .needs())
        .extracting(Consent.Need::kind)
        .doesNotContain(Consent.DATA_LOSS);
  }

  @Test
  void aRepairCarriesSensitivityAndShowsInAPlan() {
    String entity = "ENTITY r.a %s AS SELECT * FROM STREAM r.src;";
    Deployment repaired =
        Specs.deployed(SOURCE + entity.formatted("(REPAIR x WHEN (id = 1) SET amount = (mail))"));
    assertThat(Lists.last(repaired.job(Set.of()).flows()).sensitive())
        .containsExactly("amount", "mail");
    assertThat(repaired.reviewFrom(Specs.deployed(SOURCE + entity.formatted(""))).ruleChanges())
        .extracting(RuleChange::rule)
        .containsExactly("repair x");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      (SELECT count(mail) FROM r.src) >= 2 * 3 | left_side >= right_side |
      ((SELECT max(mail) FROM r.src) <=> 'a') | left_side <=> right_side | left_side
      (SELECT max(id) FROM r.src) BETWEEN 1 AND 2 AND NOT EXISTS (SELECT id, mail AS m FROM r.src) | value BETWEEN lowest;LIMIT 5 | m
      CASE WHEN 1 < 2 AND true THEN (SELECT max(id) FROM r.src) END = 1 | left_side = right_side |
      is_fresh((SELECT max(day) FROM r.src), INTERVAL 1 DAY) | current_timestamp() - |
      (SELECT max(id) FROM r.src) = 1 OR false | |
      (SELECT count(*) = 1 FROM r.src) | |
      """)
  void anAssertionHasEvidenceForEachOfItsParts(String condition, String parts, String hidden) {
    List<AssertionQuery.Evidence> evidence =
        Specs.deployed("IMPORT std.rules;" + SOURCE + "ASSERTION a CHECK (" + condition + ");")
            .job(Set.of())
            .assertions()
            .get(0)
            .evidence();
    assertThat(evidence)
        .zipSatisfy(
            parts == null ? List.of() : List.of(parts.split(";", -1)),
            (found, part) -> assertThat(found.query().sql()).contains(part));
    assertThat(evidence.stream().flatMap(each -> each.sensitive().stream()))
        .containsExactlyElementsOf(Stream.ofNullable(hidden).toList());
  }

  @Test
  void variablesGiveEachEnvironmentAndEachPersonTheirOwnLake() throws IOException {
    Workspace workspace =
        Workspace.inMemory()
            .put(
                "a.lake",
                """
        LAKE l; LAYER r PATH '{entity}'; MACRO here() AS (var('Region'));
        ENVIRONMENT dev (schema_prefix = '{user}_', root = 'shared', var.user = 'ann', var.region = 'it''s ${x}');
        ENVIRONMENT prod (target = 'databricks', catalog = '{user}', root = 's3://b/{user}', var.user = 'main', var.region = 'eu');
        ENTITY r.a AS SELECT here() AS region;
        """);
    assertThat(workspace.compile().files().get("dev/load/r/a.sql"))
        .contains("ann_r.a", "SELECT " + Quote.string("it's ${x}") + " AS region");
    Map<String, String> files = workspace.override(Map.of("user", "bob"), "prod").compile().files();
    assertThat(files.get("dev/ddl/r/a.sql")).contains("bob_r.a", "/shared/bob_/a'");
    assertThat(files.get("dev/ddl/r/_schema.sql")).contains("'dev-bob_'");
    assertThat(files.get("prod/ddl/r/a.sql")).contains("main.r.a", "'s3://b/main/a'");
    assertThat(files.get("prod/load/r/a.sql")).contains("SELECT 'eu' AS region");
  }

  @Test
  void anAssertionShowsNoRowsOfAProtectedEntity() {
    assertThat(
            Specs.deployed(
                    "LAYER r; ENTITY r.m (card STRING MASK ('x')); VIEW r.v AS SELECT * FROM r.m; ASSERTION none CHECK (NOT EXISTS (SELECT * FROM r.v))")
                .job(Set.of())
                .assertions()
                .get(0)
                .evidence())
        .isEmpty();
  }

  @Test
  void aViewsListThatMayRenameOrDescribeIsRefused() {
    assertThat(
            Specs.check("LAYER r; VIEW r.v (b PRIMARY KEY, a) AS SELECT 1 AS a, 2 AS b").problems())
        .singleElement()
        .satisfies(problem -> assertThat(problem.message()).contains("in another order"));
  }
}
