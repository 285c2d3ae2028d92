package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Quarantine layouts, keys, assertions, and the counts that a run keeps. */
class QualityIT {
  private TestProject project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    project = SharedSpark.project(folder);
  }

  @ParameterizedTest
  @CsvSource({"FLAG, all", "SPLIT, error input output"})
  void everyLayoutGivesTheSameRowsUnderTheSameNames(String layout, String folders)
      throws IOException {
    project
        .spec(
            """
        IMPORT std.caf;
        SOURCE erp TYPE transactional;
        ENTITY landing.t (id STRING, n INT, note STRING) SOURCE erp FORMAT csv LOCATION 'in';
        ENTITY raw.t (
          id STRING NOT NULL COMMENT 'As sent', n BIGINT, inverse BIGINT GENERATED ALWAYS AS (2 DIV (n + 1)),
          CONSTRAINT enforced CHECK (n > 0),
          CONSTRAINT sound EXPECT (id IS NOT NULL AND n > 0) ON VIOLATION QUARANTINE,
          CONSTRAINT real EXPECT (note IS DISTINCT FROM 'test') ON VIOLATION DROP ROW,
        ) QUARANTINE TO @ AS SELECT * FROM STREAM landing.t;
        ENTITY enriched.t AS
          SELECT raw.t.id, 'good' AS why FROM STREAM raw.t UNION ALL SELECT e.id, _violations[0] FROM STREAM raw.t_error AS e;
        """
                .replace("@", layout))
        .write("in/1.csv", "id,n,note\n001,1,\n002,-1,\n,1,x\n004,1,test\n")
        .run("up")
        .ok();
    project.assertNothingToPlan();
    project.write("in/2.csv", "id,n,note\n005,1,\n").run("run").ok();

    assertThat(
            project
                .folder
                .resolve(".lakespec/local/data/raw/transactional/erp/t/0/delta")
                .toFile()
                .list())
        .containsExactlyInAnyOrder(folders.split(" ", -1));
    assertThat(project.rows("SELECT * FROM raw.t")).containsExactlyInAnyOrder("001,1,1", "005,1,1");
    assertThat(
            project.rows(
                "SELECT * EXCEPT (_violations, _rejected_at) FROM raw.t_error WHERE _rejected_at IS NOT NULL"))
        .containsExactlyInAnyOrder("002,-1,", ",1,x");
    assertThat(project.rows("SELECT * FROM enriched.t"))
        .containsExactlyInAnyOrder("001,good", "005,good", "002,sound", ",sound");
    if (layout.equals("FLAG")) {
      assertThat(project.rows("SELECT id, delete_flg FROM raw.t_input"))
          .containsExactlyInAnyOrder("001,0", "002,1", ",1", "005,0");
      project
          .run("sql", "INSERT INTO raw.t_input (n, delete_flg) VALUES (1, 0)")
          .failed(1, "id_not_null");
    } else {
      assertThat(project.rows("SELECT id FROM raw.t_input"))
          .containsExactlyInAnyOrder("001", "002", "", "004", "005");
    }
  }

  @Test
  void aKeyIsReportedByARunAndFailsAnAudit() throws IOException {
    project.spec(
        """
        LAYER r;
        ENTITY r.child (PRIMARY KEY (id), UNIQUE (code), CONSTRAINT known FOREIGN KEY (parent) REFERENCES parent (id))
          AS SELECT * FROM VALUES (1, NULL, 1), (1, NULL, NULL), (NULL, 'a', 4242) AS t (id, code, parent);
        ENTITY r.parent AS SELECT 1L AS id;
        """);
    assertThat(project.run("up").ok().err())
        .contains(
            "warning: r.child: the key `child_pk` is violated by 3 rows",
            "the key `known` is violated by 1 row",
            "4242")
        .doesNotContain("child_code_unique");
    JsonNode entity =
        project
            .run("audit", "--format=json")
            .failed(1, "error: r.child: the key `child_pk`")
            .json()
            .at("/entities/0");
    assertThat(entity.findValuesAsText("status"))
        .containsExactly("failed", "violated", "ok", "violated");
  }

  @Test
  void aFailedAssertionStopsWhatReadsTheEntitiesThatItNames() throws IOException {
    project
        .write("in/1.csv", "id\n1\n-2\n")
        .spec(
            """
        LAYER f FILES; LAYER r;
        ENTITY f.in (id INT) FORMAT csv LOCATION 'in';
        ENTITY r.raw AS SELECT * FROM f.in;
        ENTITY r.a_reader AS SELECT * FROM raw;
        ENTITY r.clean (CONSTRAINT positive EXPECT (id > 0) ON VIOLATION DROP ROW) AS SELECT * FROM raw;
        ASSERTION all_loaded CHECK ((SELECT count(*) FROM f.in) = (SELECT count(*) FROM r.raw)) ON VIOLATION FAIL UPDATE;
        ASSERTION none_missing CHECK (NOT EXISTS (SELECT 1 FROM r.raw ANTI JOIN r.clean USING (id))) ON VIOLATION FAIL UPDATE;
        ASSERTION usual_range CHECK ((SELECT min(id) FROM r.clean WHERE id > 1) < 100);
        """)
        .run("apply")
        .ok();
    JsonNode report =
        project
            .run("run", "--format=json")
            .failed(
                1,
                "error: the assertion `none_missing` does not hold",
                "warning: the assertion `usual_range` does not hold: it is NULL",
                "r.a_reader: skipped, since the assertion `none_missing` failed")
            .json();
    assertThat(report.get("entities").findValuesAsText("status"))
        .containsExactly("ok", "ok", "skipped");
    project.run("run", "r.a_reader").failed(1, "`none_missing`");

    // r.clean lags behind then, which is no violation.
    project.write("in/1.csv", "id\n1\n").run("run", "r.raw").ok();
    project.run("audit").failed(1, "error: the assertion `usual_range`");

    assertThat(
            project.rows(
                """
        SELECT entity, kind, name, status, good_rows, dropped_rows, passed_rows, failed_rows FROM lakespec.runs
        WHERE run_id = (SELECT min_by(run_id, run_at) FROM lakespec.runs)"""))
        .containsExactlyInAnyOrder(
            "r.raw,entity,,ok,2,0,,",
            "r.clean,entity,,ok,1,1,,",
            "r.clean,expectation,positive,violated,,,1,1",
            "r.a_reader,entity,,skipped,0,0,,",
            ",assertion,all_loaded,ok,,,,",
            ",assertion,none_missing,violated,,,,",
            ",assertion,usual_range,violated,,,,");
    assertThat(project.rows("SELECT count(DISTINCT run_id) FROM lakespec.runs"))
        .containsExactly("3");
  }

  @Test
  void aRunChecksViewsAndAViolatedAssertionShowsWhy(@TempDir Path folder) throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .spec(
                """
        IMPORT std.rules; LAYER r;
        ENTITY r.people (mail SENSITIVE) AS SELECT * FROM VALUES (1, 'a@x', DATE '2020-01-01'), (1, 'b@x', NULL) AS t (id, mail, day);
        VIEW r.keyed (id PRIMARY KEY, CONSTRAINT dated EXPECT (day IS NOT NULL)) AS SELECT id, day FROM r.people;
        VIEW r.strict (CONSTRAINT large EXPECT (id > 1) ON VIOLATION FAIL UPDATE) AS SELECT id FROM r.people;
        ENTITY r.reader AS SELECT id FROM r.strict;
        ASSERTION all_dated CHECK ((SELECT count(*) FROM r.people) = 2 AND NOT EXISTS (SELECT id, mail AS m FROM r.people WHERE day IS NULL));
        ASSERTION fresh CHECK (is_fresh((SELECT max(day) FROM r.people), INTERVAL 1 DAY));
        """);
    TestProject.Result result =
        project
            .run("up")
            .failed(
                1,
                "r.keyed: the key `keyed_pk` is violated",
                "r.strict: its rows violate `large`",
                "r.reader: skipped");
    assertThat(result.out()).containsPattern("r.keyed +dated +keep +1 +1");
    assertThat(result.err())
        .containsPattern("id +m\n +1 +\\(sensitive\\)")
        .containsPattern("left_side +right_side\n +2020-01-01 ")
        .doesNotContain("b@x");
  }
}
