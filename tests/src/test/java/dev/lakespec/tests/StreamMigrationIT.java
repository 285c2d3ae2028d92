package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a change does to the streams below it. */
class StreamMigrationIT {
  @Test
  @Slow("plays a long scenario")
  void aStreamGoesOnOrAsksForARefresh(@TempDir Path folder) throws IOException {
    String spec =
        "LAYER r PATH '{entity}'; ENTITY r.src (a INT, b INT); ENTITY r.t (CONSTRAINT c EXPECT (a > 0) ON VIOLATION QUARANTINE) AS SELECT a FROM STREAM src;";
    TestProject project = SharedSpark.project(folder).spec(spec);
    project.run("apply").ok();
    project.sql("INSERT INTO r.src VALUES (1, 0), (-1, 0)");
    project.run("run").ok();

    // Everything at once: the source is renamed, moved and rewritten, and so is its reader.
    spec =
        """
        LAYER r PATH '{entity}';
        ENTITY r.source (z BIGINT RENAMED FROM a, b INT) PARTITIONED BY (b) RENAMED FROM r.src;
        ENTITY r.u (CONSTRAINT c EXPECT (a > 0) ON VIOLATION QUARANTINE) RENAMED FROM r.t AS SELECT z AS a FROM STREAM source;
        """;
    project.spec(spec).run("up", "--allow=rewrite,relocate").ok();
    project.sql("INSERT INTO r.source VALUES (2, 0), (-2, 0)");
    project.run("run").ok();
    assertThat(project.rows("SELECT a FROM r.u UNION ALL SELECT a FROM r.u_error"))
        .containsExactlyInAnyOrder("1", "-1", "2", "-2");

    // With a row that is not loaded yet, the stream cannot go on.
    project.sql("INSERT INTO r.source VALUES (3, 0)");
    project.spec(spec.replace("PARTITIONED BY (b)", ""));
    assertThat(project.run("plan", "--format=json").ok().json().get("refresh").toString())
        .isEqualTo("[\"r.u\"]");
    project.run("up", "--allow=rewrite").failed(1, "r.u", "--full-refresh");
    project.run("run", "--full-refresh").failed(1, "--allow data-loss:r.u");
    project.run("run", "--full-refresh", "--allow=data-loss:r.u").ok();
    project.run("run").ok();
    assertThat(project.rows("SELECT a FROM r.u UNION ALL SELECT a FROM r.u_error"))
        .containsExactlyInAnyOrder("1", "-1", "2", "-2", "3");
    project.assertNothingToPlan();

    project
        .spec(spec.replace("RENAMED FROM r.t", "TBLPROPERTIES (pipelines.reset.allowed = false)"))
        .run("run", "--full-refresh", "--allow=data-loss")
        .failed(1, "refuses a full refresh");
  }

  @Test
  @Slow("plays a long scenario")
  void aFeedGoesOnAfterARewriteUnderColumnMapping(@TempDir Path folder) throws IOException {
    String spec =
        """
        LAYER r;
        ENTITY r.src (a BIGINT) TBLPROPERTIES (delta.columnMapping.mode = 'name');
        ENTITY r.t AS SELECT string(a) AS v FROM STREAM src WITH (readChangeFeed = true);
        """;
    TestProject project = SharedSpark.project(folder).spec(spec);
    project.run("apply").ok();
    project.sql("INSERT INTO r.src VALUES (1)");
    project.run("run").ok();

    project.spec(spec.replace("BIGINT", "INT")).run("apply", "--allow=rewrite").ok();
    project.sql("INSERT INTO r.src VALUES (2)");
    project.run("run").ok();
    assertThat(project.rows("SELECT * FROM r.t")).containsExactlyInAnyOrder("1", "2");
    project.assertNothingToPlan();
  }

  @Test
  void aStreamGoesOnAfterARenameInPlace(@TempDir Path folder) throws IOException {
    String spec =
        "LAYER r; ENTITY r.src (a INT) TBLPROPERTIES (delta.columnMapping.mode = 'name'); ENTITY r.t AS SELECT a AS v FROM STREAM src;";
    TestProject project = SharedSpark.project(folder).spec(spec);
    project.run("apply").ok();
    for (String row : List.of("1", "2")) {
      project.sql("INSERT INTO r.src VALUES (" + row + ")");
      project.run("run").ok();
    }
    assertThat(
            project
                .spec(spec.replace("a INT", "z INT RENAMED FROM a").replace("a AS", "z AS"))
                .run("apply")
                .ok()
                .out())
        .contains("affects new rows only");
    project.sql("INSERT INTO r.src VALUES (3)");
    project.run("run").ok();
    assertThat(project.rows("SELECT * FROM r.t")).containsExactlyInAnyOrder("1", "2", "3");
  }
}
