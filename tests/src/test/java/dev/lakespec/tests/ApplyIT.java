package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans, carried out on real Delta tables. */
class ApplyIT {
  private TestProject project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    project = SharedSpark.project(folder);
  }

  @Test
  void everyTypeAndKindOfColumnIsStored() throws IOException {
    project
        .spec(
            """
        LAYER r TBLPROPERTIES (delta.minWriterVersion = 2, delta.logRetentionDuration = 'interval 60 days');
        ENTITY r.types (
          a BOOLEAN, b BYTE, c SHORT, d INTEGER, e LONG, f REAL, g DOUBLE, h DEC(38, 10), i NUMERIC, j CHAR(2), k VARCHAR(3), l BINARY, m DATE,
          n TIMESTAMP_LTZ, o TIMESTAMP WITHOUT TIME ZONE, p VARIANT, q ARRAY<VARCHAR(2)>, r MAP<DOUBLE, ARRAY<INT>>, s STRUCT<x: INT NOT NULL COMMENT 'x', y STRING>,
        ) CLUSTER BY (S.X, m) TBLPROPERTIES (delta.columnMapping.mode = name, delta.enableDeletionVectors = TRUE)
        AS SELECT true a, 1Y b, 2S c, 3 d, 4 e, 1.5F f, 2.5D g, 0.0000000001 h, 7 i, 'j' j, 'k' k, X'FF' l, DATE '2024-02-29' m,
          TIMESTAMP '2024-01-01 10:00:00.000001' n, TIMESTAMP_NTZ '2024-01-01 10:00:00' o, parse_json('{"v": 1}') p, array('q') q,
          map(1D, array(1)) r, named_struct('x', 1, 'y', NULL) s;
        ENTITY r.filled (
          id BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 10 INCREMENT BY -1),
          n INT NOT NULL,
          twice BIGINT GENERATED ALWAYS AS (n * 2),
          day DATE DEFAULT '2024-01-01',
          CONSTRAINT fits CHECK (day <> '2000-01-01' AND 'it''s' RLIKE r'^it.\\w$' AND n < 9),
          CONSTRAINT sees_them EXPECT (twice = 8 AND year(day) = 2024) ON VIOLATION FAIL UPDATE
        ) PARTITIONED BY (day) AS SELECT 4Y AS n;
        VIEW r.odd AS SELECT j, s, q, p, o, NULL AS nothing, INTERVAL 1 DAY AS span, 1 AS `a,b`, named_struct('c d', 1) AS e FROM types;
        """)
        .run("up")
        .ok();
    assertThat(
            project
                .run("sql", "--format=json", "SELECT * FROM r.types", "SELECT * FROM r.filled")
                .ok()
                .out()
                .replace('"', '\''))
        .isEqualTo(
            """
        {'a':true,'b':1,'c':2,'d':3,'e':4,'f':1.5,'g':2.5,'h':0.0000000001,'i':7,'j':'j ','k':'k','l':'/w==','m':'2024-02-29',\
        'n':'2024-01-01T10:00:00.000001Z','o':'2024-01-01T10:00:00','p':{'v':1},'q':['q'],'r':{'1.0':[1]},'s':{'x':1,'y':null}}
        {'id':10,'n':4,'twice':8,'day':'2024-01-01'}
        """);
    project.run("sql", "INSERT INTO r.filled (n) VALUES (9)").failed(1, "fits");
    project.run("sql", "INSERT INTO r.filled (n) VALUES (NULL)").failed(1, "n");
    assertThat(project.rows("SELECT count(*) FROM r.odd")).containsExactly("1");
    project.assertNothingToPlan();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "new-columns-go-in-their-places",
        "spelling-is-no-difference",
        "comments-properties-and-checks-are-alters",
        "views-follow-their-tables"
      })
  void theLivePlanIsTheReviewedOneAndKeepsTheRows(String name) throws IOException {
    Path example = Path.of("../compiler/src/test/resources/cases/plan", name);
    project.spec(Files.readString(example.resolve("before/a.lake"))).run("apply").ok();
    String first = SharedSpark.session().table("r.t").columns()[0];
    project.sql("INSERT INTO r.t (" + first + ") VALUES (7)");

    project.spec(Files.readString(example.resolve("after/a.lake")));
    assertThat(project.run("plan", "--format=sql").ok().out())
        .isEqualTo(Files.readString(example.resolve("expected/plan.sql")));
    project.run("apply").ok();
    assertThat(project.rows("SELECT " + first + " FROM r.t")).containsExactly("7");
    project.assertNothingToPlan();
  }

  @Test
  void aCheckThatRowsViolateStopsThePlanBeforeAnyChange() throws IOException {
    project.spec("LAYER r; ENTITY r.t (a INT)").run("apply").ok();
    project.sql("INSERT INTO r.t VALUES (1), (-77)");
    project
        .spec("LAYER r; ENTITY r.t (a INT, b INT, CONSTRAINT positive CHECK (a > 0 AND b IS NULL))")
        .run("apply")
        .failed(1, "`positive`", "-77");
    assertThat(SharedSpark.session().table("r.t").columns()).containsExactly("a");
  }

  @Test
  void onlyWhatThisLakeSetIsRemoved() throws IOException {
    project
        .spec(
            "LAYER r COMMENT 'x'; LAYER s; ENTITY r.t (a INT) COMMENT 'x' TBLPROPERTIES (ours = 1); VIEW s.v AS SELECT 1 AS a")
        .run("apply")
        .ok();
    project.sql(
        "ALTER TABLE r.t SET TBLPROPERTIES (theirs = 2)",
        "CREATE VIEW s.foreign AS SELECT 1 AS a",
        "CREATE TABLE r.plain (a INT) USING parquet");
    project.spec("LAYER r; ENTITY r.t (a INT)").run("apply").ok();
    assertThat(project.rows("SHOW TBLPROPERTIES r.t"))
        .contains("theirs,2")
        .doesNotContain("ours,1");
    assertThat(project.rows("SHOW VIEWS IN s")).containsExactly("s,foreign,false");
    project.assertNothingToPlan();

    project.spec("LAKE mine; LAYER r; ENTITY r.t (a INT)").run("apply").ok();
    project
        .spec("LAKE other; LAYER r; ENTITY r.t AS SELECT 1 AS a")
        .run("up")
        .failed(1, "belongs to the lake `mine`");
    project
        .spec("LAKE mine; LAYER r; ENTITY r.plain (a INT)")
        .run("plan")
        .failed(1, "not a Delta table");
  }

  @Test
  void aPrefixReachesIntoQueriesAndExternalsAreOnlyRead() throws IOException {
    project.spec(
        """
        LAKE l;
        ENVIRONMENT dev (schema_prefix = 'dev_', catalog = 'spark_catalog', var.theirs = 'crm', var.folder = 'shared');
        LAYER r;
        EXTERNAL `{theirs}`.people (id INT, age INT);
        EXTERNAL delta.`{folder}/rates` (rate INT);
        ENTITY r.people AS SELECT * FROM `{theirs}`.people;
        VIEW r.aged AS SELECT r.people.age * rate AS age FROM people, delta.`{folder}/rates`;
        """);
    project.sql(
        "CREATE SCHEMA crm",
        "CREATE TABLE crm.people USING delta AS SELECT 40 AS age, 1 AS id",
        "CREATE TABLE crm.rates USING delta LOCATION '${lakespec.project}/shared/rates' AS SELECT 2 AS rate");
    project.run("up").ok();
    assertThat(project.rows("SELECT * FROM dev_r.people, dev_r.aged")).containsExactly("1,40,80");
    project.assertNothingToPlan();
  }
}
