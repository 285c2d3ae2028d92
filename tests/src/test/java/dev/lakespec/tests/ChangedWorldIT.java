package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files and tables change behind Lakespec's back, and no run ends with status 0 and no word. */
@Slow("plays long scenarios on Spark")
class ChangedWorldIT {
  private static final String STREAM =
      """
      LAYER f FILES; LAYER s PATH '{entity}';
      ENTITY f.e (id INT) FORMAT csv LOCATION 'data';
      ENTITY s.e AS SELECT * FROM STREAM f.e;
      """;

  @TempDir Path folder;

  @Test
  void aFolderThatIsGoneEmptiesNoTable() throws IOException {
    String spec =
        """
        LAYER f FILES; LAYER s;
        ENTITY f.e (id INT) FORMAT csv OPTIONS (pathGlobFilter = '*.csv' @) LOCATION 'data';
        ENTITY f.never (id INT) FORMAT csv LOCATION 'never';
        ENTITY s.plain AS SELECT * FROM f.e UNION ALL SELECT * FROM f.never;
        ENTITY s.checked (CONSTRAINT c EXPECT (id > 0) ON VIOLATION DROP ROW) AS SELECT * FROM f.e;
        """;
    TestProject project =
        SharedSpark.project(folder).spec(spec.replace("@", "")).write("data/1.csv", "id\n1\n");
    project.run("up").ok();
    String rows = "SELECT * FROM s.plain UNION ALL SELECT * FROM s.checked";

    project.delete("data");
    project
        .run("run")
        .failed(
            1, "s.plain: it would lose all its rows", "s.checked: it would", "allowEmpty = true");
    project
        .write("data/1.csv", "")
        .write("data/readme.txt", "id\n2\n")
        .run("run")
        .failed(1, "f.e has no files with content at data");
    assertThat(project.rows(rows)).containsExactly("1", "1");

    project
        .spec(
            spec.replace("@", ", allowEmpty = true")
                .replace("LOCATION 'never'", "OPTIONS (allowEmpty = true) LOCATION 'never'"))
        .run("run")
        .ok();
    assertThat(project.rows(rows)).isEmpty();
  }

  @Test
  void aFolderThatIsGoneKeepsAnErasedPersonInNoTable() throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .spec(
                """
                LAYER f FILES; LAYER s;
                ENTITY f.e (id INT SUBJECT person) FORMAT csv LOCATION 'data';
                ENTITY s.all_files AS SELECT * FROM f.e;
                ENTITY s.streamed AS SELECT * FROM STREAM f.e;
                """)
            .write("data/1.csv", "id\n1\n2\n");
    project.run("up").ok();

    project.delete("data");
    project
        .run("erase", "person", "1", "--allow=data-loss")
        .failed(1, "not finished", "cannot recompute s.all_files", "allowEmpty = true");
    assertThat(project.rows("SELECT * FROM s.all_files UNION ALL SELECT * FROM s.streamed"))
        .containsExactly("2", "2");
    project
        .run("sql", "SELECT * FROM s.streamed VERSION AS OF 1")
        .failed(1, "does not exist", "An older version of a table");
  }

  @Test
  void aChangedFileIsNamedAndAnEmptyOneWaits() throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .spec(STREAM)
            .write("data/longer.csv", "id\n1\n", "2025-01-01T00:00:00Z")
            .write("data/newer.csv", "id\n2\n", "2025-01-01T00:00:00Z")
            .write("data/a, b/late.csv", "");
    assertThat(project.run("up").ok().err())
        .contains("1 empty file", "late.csv")
        .doesNotContain("warning");

    project
        .write("data/longer.csv", "id\n1\n3\n", "2025-01-01T00:00:00Z")
        .write("data/newer.csv", "id\n4\n")
        .write("data/a, b/late.csv", "id\n5\n");
    String warning =
        "warning: s.e: data/longer.csv, data/newer.csv have changed since they were loaded";
    assertThat(project.run("run").ok().err()).contains(warning);
    assertThat(project.rows("SELECT id FROM s.e")).containsExactlyInAnyOrder("1", "2", "5");
    assertThat(project.run("run").ok().err()).as("with nothing new").contains(warning);

    project.run("run", "s.e+", "--full-refresh", "--allow", "data-loss").ok();
    assertThat(project.run("run").ok().err()).doesNotContain("warning");
    assertThat(project.rows("SELECT id FROM s.e")).containsExactlyInAnyOrder("1", "3", "4", "5");
  }

  @Test
  void aTableAndItsCheckpointAreHeldInStep() throws IOException {
    TestProject project = SharedSpark.project(folder).spec(STREAM).write("data/1.csv", "id\n1\n");
    project.run("up").ok();
    File table = project.folder.resolve(".lakespec/local/data/e").toFile();
    File checkpoint = project.folder.resolve(".lakespec/local/data/_lakespec").toFile();
    FileUtils.copyDirectory(table, folder.resolve("table").toFile());
    FileUtils.copyDirectory(
        new File(checkpoint, "checkpoints"), folder.resolve("checkpoints").toFile());
    project.write("data/2.csv", "id\n2\n").run("run").ok();

    project.sql("RESTORE TABLE s.e TO VERSION AS OF 1");
    project
        .run("run")
        .failed(1, "s.e is behind its checkpoint", "RESTORE TABLE s.e TO VERSION AS OF 2");
    project.sql("RESTORE TABLE s.e TO VERSION AS OF 2", "INSERT OVERWRITE s.e VALUES (9)");
    project
        .write("data/3.csv", "id\n3\n")
        .run("run")
        .failed(1, "version 5 replaced its rows", "VERSION AS OF 4");
    project.sql("RESTORE TABLE s.e TO VERSION AS OF 4");
    project.run("run").ok();
    assertThat(project.rows("SELECT id FROM s.e")).containsExactlyInAnyOrder("1", "2", "3");

    swap(new File(checkpoint, "checkpoints"), folder.resolve("checkpoints").toFile());
    project.run("run").failed(1, "s.e is ahead of its checkpoint");
    swap(new File(checkpoint, "checkpoints"), folder.resolve("checkpoints").toFile());
    swap(table, folder.resolve("table").toFile());
    project.run("run").failed(1, "its folder was replaced by an older one", "--full-refresh");
    project.run("run", "s.e+", "--full-refresh", "--allow", "data-loss").ok();
    assertThat(project.rows("SELECT id FROM s.e")).containsExactlyInAnyOrder("1", "2", "3");
  }

  private void swap(File one, File other) throws IOException {
    Path aside = Files.move(one.toPath(), folder.resolve("aside"));
    Files.move(other.toPath(), one.toPath());
    Files.move(aside, other.toPath());
    org.apache.spark.sql.delta.DeltaLog.clearCache();
  }

  @Test
  void rowsBehindAWatermarkAreCounted() throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .spec(
                """
                LAYER f FILES; LAYER s;
                ENTITY f.e (id INT, at TIMESTAMP) FORMAT csv LOCATION 'data';
                ENTITY s.n AS SELECT id, window.start AS hour, count(*) AS n
                  FROM STREAM f.e WATERMARK at DELAY OF INTERVAL 1 MINUTE GROUP BY id, window(at, '1 hour');
                """)
            .write("data/1.csv", "id,at\n1,2025-01-01 10:00\n1,2025-01-01 15:00\n");
    assertThat(project.run("up").ok().err()).doesNotContain("watermark");
    TestProject.Result late =
        project
            .write(
                "data/2.csv", "id,at\n1,2025-01-01 10:10\n2,2025-01-01 10:20\n1,2025-01-01 15:10\n")
            .run("run", "--format=json")
            .ok();
    assertThat(late.err()).contains("warning: s.n: the watermark left out at least 2 rows");
    assertThat(late.json().at("/entities/0/late").asInt()).isEqualTo(2);
    assertThat(
            project.rows("SELECT entity, dropped_rows FROM lakespec.runs WHERE kind = 'watermark'"))
        .containsExactly("s.n,2");
  }

  @Test
  void rowsThatARestoreBringsBackAreNotStreamedTwice(@TempDir Path other) throws IOException {
    TestProject lake =
        SharedSpark.project(other)
            .spec(
                "LAYER r; ENTITY r.in (id INT); ENTITY r.t AS SELECT * FROM STREAM r.in WITH (skipChangeCommits = true);");
    lake.run("apply").ok();
    lake.sql("INSERT INTO r.in VALUES (1)", "INSERT INTO r.in VALUES (2)");
    lake.run("run").ok();
    lake.sql("RESTORE TABLE r.in TO VERSION AS OF 1", "RESTORE TABLE r.in TO VERSION AS OF 2");
    lake.run("run").failed(1, "r.in was restored", "--full-refresh");
    lake.run("run", "r.t+", "--full-refresh", "--allow", "data-loss").ok();
    assertThat(lake.rows("SELECT id FROM r.t")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aRenameDoesNotStartEmptyBesideATableThatTheCatalogForgot(@TempDir Path other)
      throws IOException {
    String before = "LAYER r PATH '{entity}'; ENTITY r.old (id INT);";
    TestProject lake = SharedSpark.project(other).spec(before);
    lake.run("apply").ok();
    lake.sql("INSERT INTO r.old VALUES (1)", "DROP TABLE r.old");
    String after = "LAYER r PATH '{entity}'; ENTITY r.new (id INT) RENAMED FROM r.old;";
    lake.spec(after).run("apply").failed(1, "r.new is renamed from r.old", "old name first");
    lake.spec(before).run("apply").ok();
    lake.spec(after).run("apply", "--allow", "relocate").ok();
    assertThat(lake.rows("SELECT id FROM r.new")).containsExactly("1");
  }
}
