package dev.lakespec.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakespec.cli.TestProject;
import dev.lakespec.program.text.Lists;
import dev.lakespec.tests.SharedSpark;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The runner in this process. {@code ClusterIT} submits its jar. */
class RunnerIT {
  private static final String SPEC =
      """
      LAKE l;
      ENVIRONMENT job (connection = 'UNUSED', root = 'lake');
      LAYER f FILES PATH '{entity}'; LAYER r;
      ENTITY f.in (id INT) FORMAT csv LOCATION 'in';
      ENTITY f.copy COPY FROM f.in;
      VIEW r.v AS SELECT 1 AS n;
      ENTITY r.other (n INT NOT NULL, CONSTRAINT c CHECK (n>0));
      ENTITY r.t (PRIMARY KEY (id), CONSTRAINT c EXPECT (id > 0) ON VIOLATION FAIL UPDATE) AS SELECT * FROM STREAM f.copy -- all of it
      ;
      ASSERTION few CHECK ((SELECT count(*) FROM r.t) < 3) ON VIOLATION FAIL UPDATE;
      """;

  private TestProject project;

  private String run(String tasks, String... more) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Main.run(
        Lists.concat(
            List.of(tasks, project.folder.resolve("generated/job").toString()), List.of(more)),
        () -> SharedSpark.session().newSession(),
        new PrintStream(out, true, UTF_8));
    return out.toString(UTF_8);
  }

  @Test
  void itRunsTheCompiledFilesAndMigratesNothing(@TempDir Path folder) throws IOException {
    project = SharedSpark.project(folder).spec(SPEC).write("in/1.csv", "id\n1\n1\n");
    assertThatThrownBy(() -> run("load")).hasMessageContaining("manifest.json: no such file");
    project.run("compile").ok();
    assertThatThrownBy(() -> run("lod"))
        .hasMessageContaining("a task is ddl, load, assertions or maintain");
    assertThatThrownBy(() -> run("load")).hasMessageContaining("run the task `ddl` first");
    assertThat(run("ddl,load")).contains("defined r.t", "the key `t_pk` is violated");

    for (List<String> edit :
        List.of(
            List.of("1 AS n", "2 AS n", "query"),
            List.of("n>0", "n>1", "constraints.c"),
            List.of(" NOT NULL", "", "columns"))) {
      project.spec(SPEC.replace(edit.get(0), edit.get(1))).run("compile").ok();
      assertThatThrownBy(() -> run("load")).hasMessageContainingAll("behind the spec", edit.get(2));
    }
    project.spec(SPEC).run("compile").ok();
    project.sql("ALTER TABLE r.other DROP CONSTRAINT c");

    project.write("in/2.csv", "id\n2\n");
    assertThatThrownBy(() -> run("ddl,load"))
        .hasMessageContaining("the assertion `few` does not hold");
    assertThatThrownBy(() -> run("assertions")).hasMessageContaining("`few`");
    assertThat(project.rows("SELECT * FROM r.t")).containsExactlyInAnyOrder("1", "1", "2");

    project
        .spec(SPEC.replace("SELECT *", "SELECT id + 1 AS id").replace("< 3", "< 9"))
        .run("compile")
        .ok();
    assertThatThrownBy(() -> run("load")).hasMessageContaining("r.t is behind the spec");
    project.run("apply").ok();
    assertThatThrownBy(() -> run("load", "--full-refresh"))
        .hasMessageContaining("--allow=data-loss");
    run("load", "--full-refresh", "--allow=data-loss", "r.t");
    assertThat(project.rows("SELECT * FROM r.t")).containsExactlyInAnyOrder("2", "2", "3");

    project
        .spec(
            SPEC.replace("r.t (", "r.u (")
                .replace("AS SELECT * FROM STREAM", "RENAMED FROM t AS SELECT * FROM STREAM")
                .replace("FROM r.t", "FROM r.u"))
        .run("compile")
        .ok();
    assertThatThrownBy(() -> run("ddl")).hasMessageContaining("still named r.t");
  }
}
