package dev.lakespec.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.program.text.SparkMessages;
import dev.lakespec.program.types.Column;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code check} refuses what Spark and Delta would, and says what to write in its place. */
class EngineRulesTest {
  private static final String TABLES =
      """
      LAYER f FILES; LAYER s;
      ENTITY f.p (id INT, t STRING, ts TIMESTAMP) FORMAT csv LOCATION '/data';
      ENTITY s.p AS SELECT * FROM STREAM f.p;
      ENTITY s.q AS SELECT * FROM f.p;
      """;
  private static final String DLT =
      "LAKE l; ENVIRONMENT prod (target = 'dlt', catalog = 'main', root = 's3://b/l');"
          + " LAYER s; LAYER s__t;";

  private static String spec(String statement) {
    return TABLES + statement.replace("WM", "WATERMARK ts DELAY OF INTERVAL 1 HOUR");
  }

  private static Diagnostic refusal(String statement) {
    List<Diagnostic> found = Specs.check(spec(statement)).diagnostics();
    assertThat(found).hasSize(1).allMatch(Diagnostic::isError);
    return found.get(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT a.id FROM STREAM s.p a JOIN STREAM f.p b ON a.id < b.id | no equality
          SELECT a.id FROM STREAM s.p a, STREAM f.p b | no equality
          SELECT a.id FROM STREAM s.p a JOIN STREAM f.p b ON a.id = b.id OR a.t = b.t | no equality
          WITH a AS (SELECT * FROM STREAM s.p) SELECT x.id FROM a x JOIN a y ON x.id < y.id | no equality
          SELECT (SELECT max(id) FROM s.q WHERE q.id < a.id) m FROM STREAM f.p a | by `=` alone
          SELECT id FROM STREAM f.p EXCEPT SELECT id FROM s.q | LEFT ANTI JOIN
          SELECT count(*) n FROM STREAM f.p WM GROUP BY session_window(ts, '5 minutes') | session window alone
          SELECT id FROM (SELECT * FROM STREAM f.p WM) WM | already have one
          SELECT count(*) n FROM STREAM f.p WM GROUP BY ts, window(ts, '5 minutes') | several watermarked
          SELECT a.ts x, b.ts y FROM STREAM s.p WM a JOIN STREAM f.p WM b USING (id) JOIN STREAM s.p c USING (id) | several watermarked
          SELECT count(*) n FROM STREAM f.p WM GROUP BY ts, t COLLATE UTF8_LCASE | collation
          SELECT a.id FROM STREAM s.p a JOIN STREAM f.p b ON a.t COLLATE UTF8_LCASE = b.t | collation
          WITH RECURSIVE r(n) AS (SELECT id FROM STREAM s.p UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT n FROM r | recursive
          SELECT id FROM s.q WHERE id IN (SELECT id FROM STREAM s.p) | remove STREAM inside
          SELECT f.p.id, p.one FROM f.p, (SELECT 1 AS one) p | give the file set an alias
          SELECT n FROM (SELECT 1 AS n) UNION SELECT 1, 2 | same number of columns
          SELECT id, count(*) n FROM s.q | GROUP BY
          SELECT min(id) FROM s.q | no name
          SELECT * FROM (SELECT min(id) FROM s.q) | no name
          """)
  void aQueryThatWouldFailIsRefused(String query, String said) {
    assertThat(refusal("ENTITY s.x AS " + query).withHint()).contains(said, "hint: ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a.id FROM STREAM s.p a, STREAM f.p b WHERE a.id = b.id",
        "SELECT a.id FROM STREAM s.p a, STREAM f.p b, s.q c WHERE a.id = c.id AND b.id = c.id",
        "SELECT a.id FROM STREAM s.p a JOIN STREAM f.p b ON a.id <=> b.id",
        "SELECT a.id FROM STREAM s.p a JOIN s.q b ON a.id < b.id",
        "SELECT a.id FROM STREAM s.p WM a JOIN STREAM f.p WM b USING (id) JOIN STREAM s.p WM c USING (id)",
        "SELECT (SELECT max(id) FROM s.q WHERE q.id = a.id) m FROM STREAM f.p a",
        "SELECT id FROM STREAM f.p a WHERE EXISTS (SELECT 1 FROM s.q WHERE q.id < a.id)",
        "SELECT id, ts FROM STREAM f.p WM EXCEPT SELECT id, ts FROM s.q",
        "SELECT id, count(*) n FROM STREAM f.p WM GROUP BY id, session_window(ts, '5 minutes')",
        "SELECT a.id FROM STREAM s.p a JOIN STREAM f.p b ON is_member(a.t) = (b.id > 0)",
        "SELECT f.p.id FROM f.p UNION ALL SELECT p.id FROM s.p"
      })
  void aQueryThatRunsIsAccepted(String query) {
    Specs.valid(spec("ENTITY s.x AS " + query));
  }

  @Test
  void aSettingOfSparkMayAllowASecondWatermark() {
    Specs.valid(
        spec(
            "ENVIRONMENT local (conf.spark.sql.streaming.statefulOperator.allowMultiple = false);"
                + "ENTITY s.x AS SELECT id FROM (SELECT * FROM STREAM f.p WM) WM"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          t STRING, CONSTRAINT k CHECK (t <> current_user()) | `current_user`
          t STRING, CONSTRAINT k CHECK (t <> current_user) | `current_user`
          t STRING, CONSTRAINT k CHECK (t <> current_schema()) | `current_schema`
          m STRUCT<n: MAP<STRING, INT>>, CONSTRAINT k CHECK (m.n.k = 1) | write `m.n['k']`
          id INT, CONSTRAINT k CHECK (hash(*) <> 1) | cannot expand
          n FLOAT, CONSTRAINT k CHECK (n > 1.5F) | write float(1.5)
          c INT DEFAULT nullif(1, 0) | not a constant
          c STRING DEFAULT elt(1, 'a', 'b') | not a constant
          c VARCHAR(2) DEFAULT 'abc' | length
          c DOUBLE DEFAULT 1 / 0 | division by zero
          v VARIANT, c VARIANT GENERATED ALWAYS AS (v) | VARIANT
          """)
  void whatOpenSourceDeltaCannotEvaluateIsRefusedOnlyThere(String items, String said) {
    String entity = "ENTITY s.x (" + items + ")";
    assertThat(refusal(entity).withHint()).contains(said).doesNotContain("spark.sql.ansi");
    Specs.valid(DLT + entity);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          c TIMESTAMP GENERATED ALWAYS AS (now()) | twice
          c MAP<INT, INT> GENERATED ALWAYS AS (map(id, 1)) | cannot compare a MAP
          """)
  void aGeneratedColumnThatOnlyAMergeComparesIsRefusedOnlyThere(String column, String said) {
    String entity = "ENTITY s.x (id INT, " + column + ") %s AS SELECT id FROM STREAM s.p";
    assertThat(refusal(entity.formatted("MERGE BY (id)")).message()).contains(said);
    Specs.valid(spec(entity.formatted("")));
  }

  @Test
  void aRefusedFunctionIsNamedAsTheAuthorWroteIt() {
    assertThat(refusal("ENTITY s.x (id INT, c INT GENERATED ALWAYS AS (nullif(id, 0)))").withHint())
        .contains("`nullif`", "CASE WHEN");
  }

  @Test
  void aCheckThatDeltaEvaluatesKeepsItsText() {
    String condition = "id + 1 BETWEEN 0 AND 9 AND coalesce(id, nullif(nullif(id, 0), 2)) > 0";
    var project = Specs.valid(spec("ENTITY s.x (id INT, CONSTRAINT k CHECK (" + condition + "))"));
    assertThat(Specs.entity(project, "s", "x").checks().get(0).condition()).isEqualTo(condition);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WITH r(n) AS (SELECT min(id) FROM s.p) SELECT n FROM r",
        "WITH r(n) AS (SELECT min(id) FROM s.p) SELECT b.* FROM r a JOIN r b",
        "SELECT * FROM (SELECT id + 1 FROM s.p) AS r(n)",
        "SELECT `min(id)` AS n FROM (SELECT min(id) FROM s.p)",
        "SELECT n FROM (SELECT rank() OVER (ORDER BY id) FROM s.p) r(n)",
        "SELECT z.m AS n FROM (SELECT struct(m) AS z FROM (SELECT -id FROM s.p) r(m))",
        "WITH RECURSIVE r(n) AS (SELECT 1 + 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT n FROM r"
      })
  void aColumnListOrAnOuterAliasNamesAColumn(String query) {
    var project = Specs.valid(spec("ENTITY s.x AS " + query));
    assertThat(Column.names(Specs.entity(project, "s", "x").columns())).containsExactly("n");
  }

  @Test
  void aViewIsToldWhichExpressionNeedsAnAlias() {
    Diagnostic refused =
        refusal("VIEW s.v AS WITH r(n) AS (SELECT min(id) FROM s.p) SELECT n FROM r");
    assertThat(refused.span().text()).isEqualTo("min(id)");
    assertThat(refused.hint()).contains("even where a list of columns names it");
  }

  @Test
  void twoEntitiesMayNotShareAPrivateTableOfAPipeline() {
    String rest = " (id INT, CONSTRAINT e EXPECT (id > 0) ON VIOLATION QUARANTINE) AS SELECT 1 id;";
    assertThat(Specs.check(DLT + "ENTITY s.t__u" + rest + "ENTITY s__t.u" + rest).diagnostics())
        .singleElement()
        .matches(found -> found.message().contains("`s__t__u__checked`"));
  }

  @Test
  void aHintAsksForAWatermarkOnlyWhereThereIsNone() {
    String groups = "ENTITY s.x AS SELECT id, count(*) n FROM STREAM s.p %s GROUP BY id";
    String join =
        "ENTITY s.x AS SELECT a.id FROM STREAM s.p %1$s a LEFT JOIN STREAM f.p %1$s b USING (id)";
    for (String entity : List.of(groups, join)) {
      assertThat(refusal(entity.formatted("")).hint()).contains("`WATERMARK");
      assertThat(refusal(entity.formatted("WM")).hint()).doesNotContain("WATERMARK");
    }
  }

  @Test
  void aHintDoesNotLeadToAnotherRefusalOrToLostRows() {
    assertThat(refusal("ENTITY s.x MERGE BY (id) AS SELECT id FROM STREAM s.p ORDER BY id").hint())
        .contains("remove STREAM and MERGE BY");
    assertThat(refusal("ENTITY s.x AS SELECT id FROM STREAM s.q").hint())
        .contains("readChangeFeed")
        .doesNotContain("skipChangeCommits");
  }

  @Test
  void sparksAdviceIsLeftOutWhereLakespecRefusesIt() {
    assertThat(
            SparkMessages.plain(
                "Rows were deleted at version 2. To pass over them, set the option 'ignoreDeletes' to 'true'."
                    + " Or start with a fresh checkpoint directory. The table is at /t."))
        .isEqualTo("rows were deleted at version 2. The table is at /t");
  }

  @Test
  void aQueryInAMacroNeedsASecondPairOfParentheses() {
    String use = "; ENTITY s.x AS SELECT m() AS n";
    assertThat(refusal("MACRO m() AS (SELECT max(id) FROM s.q)" + use).withHint())
        .contains("second pair of parentheses", "MACRO m() AS ((SELECT ...))");
    assertThat(refusal("MACRO m() AS (SELECT 1)" + use).message()).contains("second pair");
    Specs.valid(spec("MACRO m() AS ((SELECT max(id) FROM s.q))" + use));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ENTITY s.x AS SELECT id FROM s.q LIMIT -1",
        "ENTITY s.x AS SELECT DATE 'soon' AS d",
        "ENTITY s.x AS SELECT abs(1, 2) AS n",
        "ENTITY s.x (n DECIMAL(99, 2))"
      })
  void anErrorInCatalystsWordsHasAHint(String entity) {
    assertThat(refusal(entity).hint()).isNotBlank();
  }
}
