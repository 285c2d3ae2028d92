package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Migrations of entities whose loads have left something unfinished, unread or stored. */
class LoadStateIT {
  private static final String FILES =
      "LAYER f FILES; LAYER s PATH '{entity}'; ENTITY f.e (id INT, v STRING, seq INT) FORMAT csv LOCATION 'data';";
  private static final String HEADER = "id,v,seq\n";

  @TempDir Path folder;

  @Test
  void aHalfWrittenBatchIsFinishedBeforeItsTablesChange() throws IOException {
    String rule = "CONSTRAINT k EXPECT (id <> 2) ON VIOLATION QUARANTINE)";
    String before =
        FILES + "ENTITY s.k (id INT, v STRING, " + rule + " AS SELECT id, v FROM STREAM f.e;";
    String after =
        FILES
            + "ENTITY s.k (id INT, w STRING RENAMED FROM v, "
            + rule
            + " AS SELECT id, v AS w FROM STREAM f.e;";
    TestProject project =
        SharedSpark.project(folder).spec(before).write("data/1.csv", HEADER + "1,a,1\n2,b,1\n");
    assertThat(project.with(Crash.afterWrites(1)).run("up").status()).isEqualTo(70);

    Files.writeString(
        Files.createDirectories(folder.resolve("before")).resolve("lake.lake"), before);
    String script = folder.resolve("change.sql").toString();
    project
        .spec(after)
        .run("plan", "--from", folder.resolve("before").toString(), "--format=sql", "--out", script)
        .ok();
    project
        .run("up", "--allow", "rewrite")
        .failed(1, "in the middle of a batch", "run first", "lakespec run s.k");
    project
        .run("apply", "--script", script, "--allow", "rewrite")
        .failed(1, "in the middle of a batch");

    project.spec(before).run("run", "s.k").ok();
    project.spec(after).run("up", "--allow", "rewrite").ok();
    assertThat(project.rows("SELECT k.w, e.w FROM s.k, s.k_error AS e")).containsExactly("a,b");
  }

  @Test
  @Slow("plays a long scenario")
  void aStreamTurnsToAChangeFeedOnlyPastItsUnreadRows() throws IOException {
    String spec =
        FILES
            + """
        ENTITY s.d AS SELECT * FROM STREAM f.e;
        ENTITY s.early AS SELECT id FROM STREAM s.d @1;
        ENTITY s.late @3 AS SELECT id FROM STREAM s.d @2;
        """;
    String feed = "WITH (readChangeFeed = true)";
    String kept = "TBLPROPERTIES (pipelines.reset.allowed = false)";
    TestProject project =
        SharedSpark.project(folder)
            .spec(spec.replaceAll("@\\d", ""))
            .write("data/1.csv", HEADER + "1,a,1\n");
    project.run("up").ok();
    project.write("data/2.csv", HEADER + "2,a,1\n").run("run", "+s.early").ok();

    String both = spec.replace("@1", feed).replace("@2", feed);
    assertThat(
            project
                .spec(both.replace("@3", ""))
                .run("plan", "--format=json")
                .ok()
                .json()
                .path("refresh")
                .toString())
        .isEqualTo("[\"s.late\"]");
    project
        .spec(both.replace("@3", kept))
        .run("apply")
        .failed(1, "s.late: it could only load again after a full refresh");

    // The last batch of s.late then begins before the feed does.
    project.spec(spec.replace("@1", feed).replace("@2", "").replace("@3", kept)).run("up").ok();
    project.spec(both.replace("@3", kept)).write("data/3.csv", HEADER + "3,a,1\n").run("up").ok();
    assertThat(project.rows("SELECT id FROM s.early UNION ALL SELECT id FROM s.late"))
        .containsExactlyInAnyOrder("1", "2", "3", "1", "2", "3");

    TestProject.offline(folder)
        .run("run", "s.d", "--full-refresh", "--allow", "data-loss")
        .failed(1, "s.late would need one too", "nothing was changed");
  }

  @Test
  @Slow("plays a long scenario")
  void allKeysOfAHistoryAreTreatedAlikeEvenAfterACrash() throws IOException {
    String spec =
        FILES
            + "ENTITY s.h (id INT @) MERGE BY (id) SEQUENCE BY (seq) HISTORY AS SELECT id, seq % FROM STREAM f.e;";
    TestProject project =
        SharedSpark.project(folder)
            .spec(spec.replace("@", ", v STRING").replace("%", ", v"))
            .write("data/1.csv", HEADER + "1,x,1\n1,y,2\n3,x,1\n3,z,2\n");
    project.run("up").ok();

    project.spec(
        spec.replace("@", ", is_z BOOLEAN BACKFILL (v = 'z')").replace("%", ", v = 'z' AS is_z"));
    assertThat(project.run("plan").ok().out())
        .contains("work out the versions of every key again, from s.h_events");
    assertThat(
            project
                .with(Crash.after("CREATE OR REPLACE TEMPORARY VIEW"))
                .run("apply", "--allow", "rewrite,data-loss")
                .status())
        .isEqualTo(70);
    project.run("apply").ok();
    String versions = "SELECT id, is_z, __START_AT, __END_AT FROM s.h";
    assertThat(project.rows(versions))
        .containsExactlyInAnyOrder("1,false,1,", "3,false,1,2", "3,true,2,");

    project
        .spec(spec.replace("@", "").replace("%", ""))
        .write("data/2.csv", HEADER + "1,w,9\n")
        .run("up", "--allow", "rewrite,data-loss")
        .ok();
    assertThat(project.rows(versions.replace("is_z, ", "")))
        .containsExactlyInAnyOrder("1,1,", "3,1,");
    project.assertNothingToPlan();
  }

  @Test
  void eachIdentityKeepsItsOwnHighWaterMark() throws IOException {
    String spec =
        "LAYER s; ENTITY s.t (small BIGINT GENERATED ALWAYS AS IDENTITY, @ GENERATED ALWAYS AS IDENTITY (START WITH 1000), v INT);";
    TestProject project = SharedSpark.project(folder).spec(spec.replace("@", "big BIGINT"));
    project.run("apply").ok();
    project.sql("INSERT INTO s.t (v) VALUES (1)", "DELETE FROM s.t");
    project
        .spec(spec.replace("@", "large BIGINT RENAMED FROM big"))
        .run("apply", "--allow", "rewrite")
        .ok();
    project.sql("INSERT INTO s.t (v) VALUES (2)");
    assertThat(project.rows("SELECT small, large FROM s.t")).containsExactly("2,1001");
  }
}
