package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Merges, change feeds and joins of streams. */
class MergeIT {
  private static final String FILES =
      "LAYER f FILES; LAYER r; ENTITY f.in (a STRING, b STRING, at INT, v STRING) FORMAT csv LOCATION 'in';\n";
  private static final String HEADER = "a,b,at,v\n";

  private TestProject project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    project = SharedSpark.project(folder);
  }

  @Test
  void aKeyHasOneRowAndANullKeyNone() throws IOException {
    project
        .spec(
            FILES
                + """
        ENTITY r.first CONFORM ON VIOLATION DROP ROW MERGE BY (a, b) AS SELECT * FROM STREAM f.in;
        ENTITY r.latest (
          a STRING, b STRING, v MAP<STRING, STRING>,
          loud STRING GENERATED ALWAYS AS (upper(element_at(v, 'v'))), origin STRING DEFAULT 'erp', n BIGINT GENERATED ALWAYS AS IDENTITY
        ) CONFORM ON VIOLATION QUARANTINE MERGE BY (a, b) SEQUENCE BY (at) AS SELECT a, b, at, map('v', v) AS v FROM STREAM f.in;
        """)
        .write(
            "in/b.csv",
            HEADER + "00123,x,1,early\n00123,x,3,high\n00123,,1,no key\n",
            "2025-01-01T00:00:00Z")
        .write(
            "in/a.csv",
            HEADER + "00123,x,2,a much longer file that is also the newer one of the two\n",
            "2025-01-02T00:00:00Z")
        .run("up")
        .ok();
    assertThat(project.rows("SELECT a, loud, origin FROM r.latest"))
        .containsExactly("00123,HIGH,erp");

    project
        .write("in/c.csv", HEADER + "00123,,2,no key\n00123,x,,no sequence\n00123,x,4,last\n")
        .run("run")
        .ok();
    assertThat(project.rows("SELECT * FROM r.first")).containsExactly("00123,x,1,early");
    assertThat(project.rows("SELECT a, loud, origin, n IS NOT NULL FROM r.latest"))
        .containsExactly("00123,LAST,erp,true");
    assertThat(project.rows("SELECT a, _violations[0] FROM r.latest_error"))
        .containsExactlyInAnyOrder("00123,b_not_null", "00123,b_not_null", "00123,at_not_null");
  }

  @Test
  void anEventThatDeltaRefusesIsNotRemembered() throws IOException {
    String spec =
        FILES
            + "ENTITY r.t (CONSTRAINT c CHECK (v <> 'bad') @) MERGE BY (a) SEQUENCE BY (at) AS SELECT * FROM STREAM f.in";
    project
        .spec(spec.replace("@", ""))
        .write("in/1.csv", HEADER + "1,,1,good\n1,,2,bad\n")
        .run("up")
        .failed(1, "r.t", "CHECK");
    project
        .spec(spec.replace("@", ", CONSTRAINT e EXPECT (v <> 'bad') ON VIOLATION DROP ROW"))
        .run("up")
        .ok();
    assertThat(project.rows("SELECT v FROM r.t UNION ALL SELECT v FROM r.t_events"))
        .containsExactly("good", "good");
    project
        .write("in/2.csv", HEADER + ",,3,lost\n")
        .run("run")
        .failed(1, "`a_not_null` is violated by 1 row", "lost", "CONFORM ON VIOLATION QUARANTINE");
  }

  @Test
  void aLateEventKeepsWhatAMigrationFilledIn() throws IOException {
    String mapped = " TBLPROPERTIES ('delta.columnMapping.mode' = 'name')";
    project
        .spec(
            FILES
                + "ENTITY r.t (a STRING, v STRING, loud STRING GENERATED ALWAYS AS (upper(v))) MERGE BY (a) SEQUENCE BY (at) HISTORY"
                + mapped
                + " AS SELECT a, at, v FROM STREAM f.in")
        .write("in/1.csv", HEADER + "k,,1,one\nk,,3,three\n")
        .run("up")
        .ok();
    String after =
        FILES
            + "ENTITY r.t (id STRING RENAMED FROM a, v STRING, loud STRING GENERATED ALWAYS AS (upper(v)), b STRING BACKFILL (loud)) MERGE BY (id) SEQUENCE BY (at) HISTORY"
            + mapped
            + " AS SELECT a AS id, at, v, b FROM STREAM f.in";
    project
        .spec(after)
        .write("in/2.csv", HEADER + "k,late,2,two\n")
        .run("up", MigrationIT.EVERYTHING)
        .ok();
    assertThat(project.rows("SELECT * EXCEPT (loud) FROM r.t"))
        .containsExactlyInAnyOrder("k,one,ONE,1,2", "k,two,late,2,3", "k,three,THREE,3,");

    project
        .spec(after.replace("AS id, at,", "AS id, string(at) AS at,"))
        .run("up", MigrationIT.EVERYTHING)
        .failed(1, "its MERGE BY changed", "--full-refresh");
  }

  @Test
  @Slow("plays a long scenario")
  void theSampleFollowsLateEventsAndDeletesThroughItsChangeFeed() throws IOException {
    project.copy("cdc").run("up").ok();
    CdcSample.assertFirstRows(project, name -> name);
    CdcSample.deliverLaterEvents(project);
    assertThat(project.run("run").ok().out()).containsPattern("everyone_is_listed +assertion +ok");
    CdcSample.assertLaterRows(project, name -> name);
    project.assertNothingToPlan();
  }

  @Test
  @Slow("plays a long scenario")
  void aTableThatIsChangedIsStreamedOnlyAsTheQuerySays() throws IOException {
    project
        .spec(
            """
        LAYER r;
        ENTITY r.t (id INT, v STRING);
        ENTITY r.plain AS SELECT * FROM STREAM t;
        ENTITY r.skipping AS SELECT * FROM STREAM t WITH (skipChangeCommits = true);
        ENTITY r.changes AS SELECT v, _change_type AS change FROM STREAM(t) WITH (readChangeFeed = true);
        ENTITY r.whole AS SELECT * FROM t;
        ENTITY r.mirror (id INT, v STRING) MERGE BY (id) SEQUENCE BY (n) DELETE WHEN (_change_type = 'delete')
          AS SELECT r.whole.* EXCEPT (_commit_timestamp, _commit_version), _commit_version AS n FROM STREAM r.whole WITH (readChangeFeed = true);
        """)
        .run("apply")
        .ok();
    project.sql("INSERT INTO r.t VALUES (1, 'a'), (2, 'b')");
    project.run("run").ok();
    project.sql(
        "UPDATE r.t SET v = 'c' WHERE id = 1",
        "DELETE FROM r.t WHERE id = 2",
        "INSERT INTO r.t VALUES (3, 'd')");
    assertThat(project.run("run").failed(1, "r.plain", "skipChangeCommits").err())
        .doesNotContain("warning");
    assertThat(project.rows("SELECT v FROM r.skipping")).containsExactlyInAnyOrder("a", "b", "d");
    assertThat(project.rows("SELECT * FROM r.changes"))
        .containsExactlyInAnyOrder(
            "a,insert",
            "b,insert",
            "a,update_preimage",
            "c,update_postimage",
            "b,delete",
            "d,insert");
    assertThat(project.rows("SELECT * FROM r.mirror")).containsExactlyInAnyOrder("1,c", "3,d");
  }

  @Test
  void aStreamJoinsATableAndAStreamThatComesLater() throws IOException {
    project
        .spec(
            """
        LAYER f FILES; LAYER r;
        ENTITY f.views (id INT, at TIMESTAMP) FORMAT csv LOCATION 'views';
        ENTITY r.clicks (id INT, at TIMESTAMP);
        ENTITY r.names AS SELECT 1 AS id, 'one' AS name;
        ENTITY r.t AS
        SELECT v.id, name, c.at IS NOT NULL AS clicked
        FROM STREAM f.views WATERMARK at DELAY OF INTERVAL 1 HOUR AS v
        LEFT JOIN STREAM clicks WATERMARK at DELAY OF INTERVAL 1 HOUR AS c ON c.id = v.id AND c.at BETWEEN v.at AND v.at + INTERVAL 10 MINUTES
        LEFT JOIN names ON names.id = v.id;
        """)
        .write("views/1.csv", "id,at\n1,2025-01-01 10:00\n2,2025-01-01 10:00\n")
        .run("up")
        .ok();
    project.sql("INSERT INTO r.clicks VALUES (1, '2025-01-01 10:05'), (8, '2025-01-02 00:00')");
    project.write("views/2.csv", "id,at\n9,2025-01-02 00:00\n").run("run", "r.t").ok();
    assertThat(project.rows("SELECT * FROM r.t"))
        .containsExactlyInAnyOrder("1,one,true", "2,,false");
  }
}
