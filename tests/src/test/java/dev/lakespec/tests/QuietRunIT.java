package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.compiler.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A run with nothing new starts no engine, and leaves the same report and records as one that does.
 */
class QuietRunIT {
  @TempDir Path folder;

  private static final String SPEC =
      """
      LAYER files FILES; LAYER r PATH '{entity}';
      ENTITY files.a (id INT) FORMAT csv LOCATION 'in';
      ENTITY r.a (PRIMARY KEY (id), CONSTRAINT positive EXPECT (id > 0) ON VIOLATION QUARANTINE) AS SELECT * FROM STREAM files.a;
      ENTITY r.total AS SELECT sum(id) AS n FROM r.a;
      ASSERTION small CHECK ((SELECT n FROM r.total) < 100) ON VIOLATION FAIL UPDATE;
      """;

  private int starts;

  /** Runs a command, and checks whether it started an engine. */
  private TestProject.Result run(
      TestProject project, boolean withEngine, String command, String... arguments)
      throws IOException {
    int before = starts;
    TestProject.Result result =
        project
            .with(
                (path, address) -> {
                  starts++;
                  return SharedSpark.engine(path, address);
                })
            .run(command, arguments);
    assertThat(starts > before).as(result.toString()).isEqualTo(withEngine);
    return result;
  }

  @Test
  void onlyAChangeStartsSpark() throws IOException {
    // The shared session has its metastore elsewhere.
    TestProject project =
        SharedSpark.project(folder)
            .spec(SPEC)
            .write("in/1.csv", "id\n1\n-1\n")
            .write(".lakespec/local/metastore/service.properties", "");
    run(project, true, "up").ok();
    String quiet = run(project, false, "up").ok().out();
    String id = run(project, false, "run", "--format=json").ok().json().path("run_id").asText();
    // The tenth commit gives the run log a checkpoint.
    for (int count = 0; count < 7; count++) {
      run(project, false, "run").ok();
    }
    assertThat(project.run("history").ok().out()).contains(id);
    assertThat(run(project, true, "up").ok().out()).isEqualTo(quiet);
    assertThat(
            project.rows(
                "SELECT count(*), count(DISTINCT run_at) FROM lakespec.runs WHERE good_rows = 0 OR kind <> 'entity' GROUP BY lake, entity, kind, name, status, passed_rows, failed_rows HAVING count(*) > 1"))
        .containsExactlyInAnyOrder("10,10", "10,10", "10,10", "11,11", "11,11");

    run(project, true, "run").ok();
    project.write("in/2.csv", "id\n2\n");
    assertThat(run(project, true, "run").ok().out()).containsPattern("r.a +ok +1");
    run(project, true, "restore", "--before", id, "--allow=data-loss").ok();
    assertThat(run(project, true, "run").ok().out()).containsPattern("r.a +ok +1");

    SharedSpark.session().sql("DELETE FROM r.total");
    assertThat(run(project, true, "run").ok().out()).containsPattern("r.total +ok +1");
    project.write(".lakespec/local/data/a/_stray", "");
    run(project, true, "run").ok();
    project.spec(SPEC.replace("100", "2"));
    run(project, true, "run").failed(1, "`small` does not hold");
    run(project, true, "run").failed(1, "`small` does not hold");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ASSERTION fresh CHECK ((SELECT max(id) FROM r.a) < year(current_date()));",
        "EXTERNAL FUNCTION f(INT) RETURNS INT; ASSERTION odd CHECK ((SELECT max(f(id)) FROM r.a) > 0);",
        "ENTITY r.today AS SELECT current_date() AS day FROM r.a;",
        "VIEW r.today AS SELECT now() AS at FROM r.a;",
        "EXTERNAL other.t (id INT);",
        "ENTITY files.far (id INT) FORMAT csv LOCATION 's3a://bucket/in'; ENTITY r.far AS SELECT * FROM STREAM files.far;"
      })
  void whatNoListingShowsAlwaysNeedsSpark(String more) throws IOException {
    assertThat(
            Workspace.inMemory()
                .put("a.lake", SPEC + more)
                .compile()
                .deployment("local")
                .orElseThrow()
                .runInputs())
        .isEmpty();
  }
}
