package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.cli.TestProject;
import dev.lakespec.program.sql.Scripts;
import io.delta.standalone.DeltaLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** One change of a table with rows, on real Delta, ending in an empty plan. */
class MigrationIT {
  static final String EVERYTHING = "--allow=rewrite,relocate,data-loss";
  private static final String MAPPED = " TBLPROPERTIES (delta.columnMapping.mode = 'name')";
  private static final String WIDENING = " TBLPROPERTIES (delta.enableTypeWidening = true)";

  private TestProject project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    project = SharedSpark.project(folder);
  }

  private static Arguments change(
      String before, String row, String after, String actions, String expected) {
    return Arguments.of(before, row, after, actions, expected);
  }

  static Stream<Arguments> changes() {
    return Stream.of(
        change("(Total INT)", "7", "(total INT)", "rewrite", "{'total':7}"),
        change("(a DECIMAL(9, 2))", "1.25", "(a DECIMAL(18, 4))", "rewrite", "{'a':1.2500}"),
        change(
            "(a DECIMAL(9, 2), d ARRAY<DATE>)",
            "1.25, array(DATE '2024-01-01')",
            "(a DECIMAL(18, 4), d ARRAY<TIMESTAMP_NTZ>)" + WIDENING,
            "alter alter alter",
            "{'a':1.2500,'d':['2024-01-01T00:00:00']}"),
        change(
            "(a INT, b INT) CLUSTER BY (a)",
            "1, 2",
            "(a INT, b INT) CLUSTER BY (b)",
            "alter",
            "{'a':1,'b':2}"),
        change(
            "(a INT, b INT)",
            "1, 2",
            "(a INT, b INT) PARTITIONED BY (b)",
            "rewrite",
            "{'a':1,'b':2}"),
        change(
            "(a INT, b INT) PARTITIONED BY (b)",
            "1, 2",
            "(a INT, b INT) CLUSTER BY (b)" + MAPPED,
            "rewrite",
            "{'a':1,'b':2}"),
        change(
            "(s ARRAY<STRUCT<a: INT, c: INT>>)",
            "array((1, 3))",
            "(s ARRAY<STRUCT<a: INT, b: INT, c: INT>>)",
            "alter",
            "{'s':[{'a':1,'b':null,'c':3}]}"),
        change(
            "(a INT)",
            "4",
            "(a INT, b INT NOT NULL BACKFILL (a * 2), c STRING NOT NULL DEFAULT 'x', g INT GENERATED ALWAYS AS (b + 1))",
            "rewrite",
            "{'a':4,'b':8,'c':'x','g':9}"),
        change("(a INT, b INT)", "1, 2", "(b INT)", "rewrite", "{'b':2}"),
        change(
            "(a INT, b INT, CONSTRAINT c CHECK (a > 0)) CLUSTER BY (b)" + MAPPED,
            "1, 2",
            "(z INT RENAMED FROM a, CONSTRAINT c CHECK (z > 0))" + MAPPED,
            "alter alter alter alter alter",
            "{'z':1}"),
        change(
            "(a INT NOT NULL, m MAP<INT, STRUCT<x: INT, y: INT>>)",
            "1, map(1, (2, 3))",
            "(m MAP<INT, STRUCT<y: INT, z: INT RENAMED FROM x>>, a INT DEFAULT 5)" + MAPPED,
            "alter alter alter alter alter alter",
            "{'m':{'1':{'y':3,'z':2}},'a':1}"),
        change(
            "(m MAP<INT, STRUCT<x: INT, y: INT>>, s STRUCT<x: INT>)" + MAPPED,
            "map(1, (2, 3)), NULL",
            "(m MAP<STRING, STRUCT<z: STRING RENAMED FROM x>>, s STRUCT<x: STRING>)",
            "rewrite",
            "{'m':{'1':{'z':'2'}},'s':null}"),
        change(
            "(d STRING, n STRING)",
            "'31/01/2024', '1.5'",
            "(d DATE BACKFILL FROM STRING (to_date(d, 'dd/MM/yyyy')), n DECIMAL(4, 2), t TIMESTAMP_NTZ)",
            "rewrite",
            "{'d':'2024-01-31','n':1.50,'t':null}"),
        change(
            "(a INT)",
            "1",
            "(a INT) ZORDER BY (a) LOCATION 'there'",
            "relocate optimize",
            "{'a':1}"));
  }

  @ParameterizedTest
  @MethodSource("changes")
  void theRowSurvives(String before, String row, String after, String actions, String expected)
      throws IOException {
    start(before, row);
    boolean readBefore = oldReaderOpens();
    assertThat(readBefore).isEqualTo(!before.contains("TBLPROPERTIES"));

    project.spec("LAYER r; ENTITY r.t " + after);
    JsonNode plan =
        project
            .run("plan", "--format=json", "--from", project.folder.resolve(".before").toString())
            .ok()
            .json();
    assertThat(String.join(" ", plan.findValuesAsText("action"))).isEqualTo(actions);
    project.run("apply", EVERYTHING).ok();
    assertThat(project.json("SELECT * FROM r.t")).containsExactly(expected);
    project.assertNothingToPlan();
    if (readBefore && !oldReaderOpens()) {
      assertThat(after).containsAnyOf("TBLPROPERTIES", "TIMESTAMP_NTZ");
      assertThat(plan.findValues("risks").toString()).contains("breaks-readers");
    }
  }

  private void start(String definition, String row) throws IOException {
    project
        .write(".before/a.lake", "LAYER r; ENTITY r.t " + definition)
        .spec("LAYER r; ENTITY r.t " + definition)
        .run("apply")
        .ok();
    project.sql("INSERT INTO r.t VALUES (" + row + ")");
  }

  private static boolean oldReaderOpens() {
    try {
      String path =
          new org.apache.hadoop.fs.Path(
                  SharedSpark.session()
                      .sharedState()
                      .externalCatalog()
                      .getTable("r", "t")
                      .location())
              .toString();
      return !DeltaLog.forTable(new org.apache.hadoop.conf.Configuration(), path)
          .snapshot()
          .getAllFiles()
          .isEmpty();
    } catch (RuntimeException tooNew) {
      assertThat(tooNew).hasMessageContaining("protocol");
      return false;
    }
  }

  @Test
  void aValueThatWouldChangeStopsThePlanAndIsShown() throws IOException {
    start(
        "(a DECIMAL(9, 2), b STRING, c STRING, d ARRAY<BIGINT>, e INT, f STRING)",
        "1.25, '1.999', '2024-01-01 10:00', array(3000000000), NULL, 'abc'");
    String fine = "(a DECIMAL(9, 2), b STRING, c STRING, d ARRAY<BIGINT>, e INT, f STRING)";
    for (String column :
        List.of(
            "a DECIMAL(9, 1)",
            "b DECIMAL(9, 2)",
            "b INT",
            "c DATE",
            "d ARRAY<INT>",
            "e INT NOT NULL",
            "f VARCHAR(2)")) {
      project.spec(
          "LAYER r; ENTITY r.t "
              + fine.replaceFirst("\\b" + column.charAt(0) + " [A-Z<>]+(\\(9, 2\\))?", column)
              + " COMMENT 'new'");
      project
          .run("apply", EVERYTHING)
          .failed(1, "do not fit `" + column.charAt(0), "1.25", "nothing was changed");
    }
    project.spec("LAYER r; ENTITY r.t " + fine).assertNothingToPlan();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      STRING  | DOUBLE         | '0.1', '1e3', NULL        | '123456789012345678901234', '0.12345678901234567891', 'x'
      STRING  | FLOAT          | '0.5'                     | '1e300', '16777217'
      STRING  | DECIMAL(12, 2) | '1.5', ' 1.500 ', '1.0E7' | '1e-30', '1.005', '1.0E-4'
      STRING  | DOUBLE         | 'NaN', '-Infinity'        | '1e999', '1d'
      STRING  | TIMESTAMP_NTZ  | '2025-01-01 10:00:00'     | '2025', '2025-01-01 10:00:00+02:00', '2025-01-01 10:00:00.0000001'
      VARIANT | INT            | parse_json('1'), NULL     | parse_json('1.5')
      VARIANT | STRUCT<a: INT> | parse_json('{"a": 1}')    | parse_json('{"a": 1, "b": 2}')
      """)
  void aRewriteItselfRefusesAValueThatWouldChange(
      String from, String to, String fitting, String changing) throws IOException {
    project
        .write(".before/a.lake", "LAYER r; ENTITY r.t (a " + from + ")")
        .spec("LAYER r; ENTITY r.t (a " + to + ")");
    String rows =
        project
            .run("plan", "--format=json", "--from", project.folder.resolve(".before").toString())
            .ok()
            .json()
            .at("/steps/0/sql/1")
            .asText()
            .replaceFirst(".*\n", "");
    Function<String, List<Row>> convert =
        values ->
            SharedSpark.session()
                .sql(rows.replace("r.t", "explode(array(" + values + ")) AS t (a)"))
                .collectAsList();
    assertThat(convert.apply(fitting)).isNotEmpty();
    for (String value : changing.split("(?<='), (?=')", -1)) {
      assertThatThrownBy(() -> convert.apply(value), value).hasMessageContaining("does not fit a");
    }
  }

  @Test
  void aFolderIsNotAdoptedWhileAnotherEntityLiesThere() throws IOException {
    start("(a INT) LOCATION 'here'", "1");
    project
        .spec("LAYER r; ENTITY r.t (a INT) LOCATION 'there'; ENTITY r.a (b INT) LOCATION 'here'")
        .run("apply", EVERYTHING)
        .failed(1, "another entity still lies at here");
  }

  @Test
  void aRewriteNeedsConsentAndKeepsTheWholeDefinition() throws IOException {
    String spec =
        """
        LAYER r; ENTITY r.t (
          id BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 10 INCREMENT BY 10), a INT NOT NULL COMMENT 'kept', gone INT, CONSTRAINT c CHECK (a IS DISTINCT FROM 13)
        ) COMMENT 'kept' TBLPROPERTIES (delta.appendOnly = true)""";
    project.spec(spec).run("apply").ok();
    project.sql(
        "INSERT INTO r.t (a) VALUES (7)",
        "ALTER TABLE r.t SET TBLPROPERTIES (theirs = 1, 'delta.feature.changeDataFeed' = 'supported')");
    project.assertNothingToPlan();

    project.spec(
        spec.replace("a INT", "a STRING")
            .replace("13", "'13'")
            .replace("gone INT", "n BIGINT GENERATED BY DEFAULT AS IDENTITY"));
    assertThat(project.run("plan").ok().out())
        .contains("1 file, ", "column a: INT → STRING", "drop column gone", "[data-loss");
    project
        .run("apply", "--allow=rewrite:r.*,data-loss:r.other")
        .failed(1, "add --allow data-loss:r.t");
    project.run("apply", "--allow=rewrite,data-loss:r.t").ok();

    project.sql("INSERT INTO r.t (a) VALUES ('8')");
    assertThat(project.json("SELECT * FROM r.t"))
        .containsExactlyInAnyOrder("{'id':10,'a':'7','n':1}", "{'id':20,'a':'8','n':2}");
    project.run("sql", "INSERT INTO r.t (a) VALUES (NULL)").failed(1, "NOT NULL");
    project.run("sql", "INSERT INTO r.t (a) VALUES ('13')").failed(1, "CHECK");
    assertThat(project.rows("SHOW TBLPROPERTIES r.t"))
        .contains("theirs,1")
        .noneMatch(row -> row.contains("columnMapping"));
    project.assertNothingToPlan();
  }

  @Test
  void aRecomputedEntityIsReshapedWithoutConsent() throws IOException {
    project.spec("LAYER r; ENTITY r.t AS SELECT 1 AS x, 2 AS y").run("up").ok();
    project.spec("LAYER r; ENTITY r.t AS SELECT 2 AS y, 1 AS x").run("apply").ok();
    assertThat(project.json("SELECT * FROM r.t")).containsExactly("{'y':2,'x':1}");
    project
        .spec("LAYER r; ENTITY r.t (y STRING, z INT NOT NULL) AS SELECT 'two' AS y, 3 AS z")
        .run("up")
        .ok();
    assertThat(project.json("SELECT * FROM r.t")).containsExactly("{'y':'two','z':3}");
  }

  @Test
  void aTableMovesBetweenLayersAndPlacesAndIsDroppedOnlyWithConsent() throws IOException {
    start("(a INT)", "1");
    for (String moved :
        List.of(
            "s.t (a INT) RENAMED FROM r.t",
            "s.u (a INT) RENAMED FROM t",
            "s.u (a INT) LOCATION 'one'",
            "r.v (a INT) RENAMED FROM s.u LOCATION 'two'",
            "r.v (a INT) LOCATION 'one'")) {
      project.spec("LAYER r; LAYER s; ENTITY " + moved).run("apply", "--allow=relocate").ok();
      assertThat(project.rows("SELECT * FROM " + moved.substring(0, 3))).containsExactly("1");
      project.assertNothingToPlan();
    }
    project
        .run("sql", "INSERT INTO delta.`${lakespec.project}/two` VALUES (2)")
        .failed(1, "lakespec_relocated");

    project
        .spec("LAYER r;")
        .run("apply")
        .failed(1, "--allow data-loss:r.v", "its files stay at one");
    project.run("apply", "--allow=data-loss").ok();
    assertThat(
            project.spec("LAYER r; ENTITY r.back (a INT) LOCATION 'one'").run("apply").ok().out())
        .contains("adopt the table at one");
    assertThat(project.rows("SELECT * FROM r.back")).containsExactly("1");
  }

  @Test
  void aScriptRunsOnlyWithConsentAndAgainstItsState() throws IOException {
    start("(a INT, CONSTRAINT c CHECK (a > 0)) LOCATION 'here'", "1");
    String script = project.folder.resolve("change.sql").toString();
    project
        .spec("LAYER r; ENTITY r.t (a BIGINT NOT NULL) LOCATION 'there'")
        .run(
            "plan",
            "--from",
            project.folder.resolve(".before").toString(),
            "--format=sql",
            "--out",
            script)
        .ok();
    project.run("apply", "--script", script).failed(1, "--allow relocate:r.t,rewrite:r.t");

    project
        .write(
            "drift.sql", "-- By hand; no header.\nALTER TABLE r.t ADD CONSTRAINT d CHECK (a < 9);")
        .run("apply", "--script", project.folder.resolve("drift.sql").toString())
        .ok();
    project.run("apply", "--script", script, EVERYTHING).failed(1, "not in the state", "r.t");
    project.sql("ALTER TABLE r.t DROP CONSTRAINT d");
    project.run("apply", "--script", script, EVERYTHING).ok();
    project.assertNothingToPlan();
    project.run("apply", "--script", script, EVERYTHING).failed(1, "not in the state");
    assertThat(project.rows("SELECT * FROM r.t")).containsExactly("1");
  }

  @Test
  void anyClientCanRunAScriptAndApplyFinishesOneThatStopped() throws IOException {
    start("(a INT) LOCATION 'here'", "1");
    project.spec(
        "LAYER r; ENTITY r.t (a STRING NOT NULL, CONSTRAINT c CHECK (a <> '')) LOCATION 'there'");
    List<String> statements = Scripts.split(project.run("plan", "--format=sql").ok().out());
    // Up to the worst moment, when the table has been replaced and is still empty.
    int emptied =
        IntStream.range(0, statements.size())
            .filter(at -> statements.get(at).contains("CREATE OR REPLACE"))
            .findFirst()
            .orElseThrow();
    project.sql(statements.subList(0, emptied + 1).toArray(String[]::new));
    assertThat(project.rows("SELECT * FROM r.t")).isEmpty();
    project.sql("INSERT INTO r.t VALUES ('intruder')");
    project.run("apply").failed(1, "others wrote to it");
    project.sql("DELETE FROM r.t");
    project.run("apply").ok();
    assertThat(project.json("SELECT * FROM r.t")).containsExactly("{'a':'1'}");
    assertThat(project.rows("SHOW TABLES IN r")).hasSize(1);
    project.assertNothingToPlan();
  }

  @Test
  void anyClientCanRewriteATableWithColumnMappingAndAChangeFeed() throws IOException {
    String properties =
        " TBLPROPERTIES (delta.columnMapping.mode = 'name', delta.enableChangeDataFeed = true)";
    start("(a INT)" + properties, "1");
    project.spec("LAYER r; ENTITY r.t (a STRING)" + properties);

    project.sql(
        Scripts.split(project.run("plan", "--format=sql").ok().out()).toArray(String[]::new));
    assertThat(project.json("SELECT * FROM r.t")).containsExactly("{'a':'1'}");
    project.assertNothingToPlan();
  }

  @Test
  void theSamplesReviewedScriptIsCurrentAndWorks() throws IOException {
    project.copy("migration/before").run("apply").ok();
    project.sql(
        "INSERT INTO billing.invoices (customer, total, due) VALUES ('c1', 1.25, '31.01.2025')");
    assertThat(TestProject.SAMPLES.resolve("migration/change.sql"))
        .hasContent(
            project
                .copy("migration/after")
                .run("plan", "--from", TestProject.SAMPLES + "/migration/before", "--format=sql")
                .ok()
                .out());
    project
        .run("apply", "--script", TestProject.SAMPLES + "/migration/change.sql", "--allow=rewrite")
        .ok();
    assertThat(project.rows("SELECT * FROM billing.invoices"))
        .containsExactly("1,c1,1.2500,EUR,2025-01-31");
    project.assertNothingToPlan();
  }
}
