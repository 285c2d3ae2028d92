package dev.lakespec.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.program.text.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Wherever a run stops, the next one leaves each row once in each table. */
class ExactlyOnceIT {
  private static final String SPEC =
      """
      LAYER f FILES; LAYER r PATH '{entity}';
      ENTITY f.in (id STRING, n INT) FORMAT csv LOCATION 'in';
      ENTITY r.t (id INT, n INT) CONFORM ON VIOLATION QUARANTINE @ AS SELECT * FROM STREAM f.in;
      """;

  @TempDir Path folder;

  /** Each try gets one write further than the last, and a new file arrives before each. */
  @ParameterizedTest
  @CsvSource({"'', 2", "QUARANTINE TO SPLIT MERGE BY (id) SEQUENCE BY (n) HISTORY, 4"})
  void aCrashAfterAnyWriteDoublesAndLosesNothing(String clauses, int writes) throws IOException {
    TestProject project = SharedSpark.project(folder).spec(SPEC.replace("@", clauses));
    project.run("apply").ok();
    for (int write = 1; write <= writes; write++) {
      project.write("in/" + write + ".csv", "id,n\n" + write + ",1\nbad" + write + ",1\n");
      assertThat(project.with(Crash.afterWrites(write)).run("run").status()).isEqualTo(70);
    }
    project.run("run").ok();

    List<String> good = IntStream.rangeClosed(1, writes).mapToObj(String::valueOf).toList();
    List<String> bad = good.stream().map(id -> "bad" + id).toList();
    assertThat(project.rows("SELECT id FROM r.t")).containsExactlyInAnyOrderElementsOf(good);
    assertThat(project.rows("SELECT id FROM r.t_error")).containsExactlyInAnyOrderElementsOf(bad);
    if (!clauses.isEmpty()) {
      assertThat(project.rows("SELECT id FROM r.t_events"))
          .containsExactlyInAnyOrderElementsOf(good);
      assertThat(project.rows("SELECT id FROM r.t_input"))
          .containsExactlyInAnyOrderElementsOf(Lists.concat(good, bad));
    }
  }

  @Test
  void aBatchIsFinishedAsItsRowsWereFirstRouted() throws IOException {
    String spec =
        """
        LAYER f FILES; LAYER r;
        ENTITY f.in (id INT) FORMAT csv LOCATION 'in';
        ENTITY r.t (CONSTRAINT c EXPECT (id = @) ON VIOLATION QUARANTINE) AS SELECT * FROM STREAM f.in;
        """;
    TestProject project =
        SharedSpark.project(folder).spec(spec.replace("@", "1")).write("in/1.csv", "id\n1\n2\n");
    assertThat(project.with(Crash.afterWrites(1)).run("up").status()).isEqualTo(70);
    // Under the new rule, the batch would fail.
    TestProject.Result resumed =
        project
            .spec(
                spec.replace("@", "3")
                    .replace(
                        "QUARANTINE)",
                        "QUARANTINE, CONSTRAINT d EXPECT (false) ON VIOLATION FAIL UPDATE)"))
            .run("run", "--format=json")
            .ok();
    assertThat(resumed.err()).contains("finished a batch");
    assertThat(resumed.json().at("/entities/0").toString().replace('"', '\''))
        .contains(
            "'rows':1,'quarantined':1,'dropped':0", "{'name':'c','passed':1,'failed':1,'null':0}");
    assertThat(project.rows("SELECT t.id, e.id FROM r.t, r.t_error AS e")).containsExactly("1,2");
  }

  @Test
  @Slow("starts another Spark process")
  void aProcessThatIsKilledBetweenTwoCommitsIsFinishedByTheNext() throws Exception {
    TestProject project =
        SharedSpark.project(folder)
            .spec(SPEC.replace("@", ""))
            .write(
                "in/1.csv",
                IntStream.range(0, 3000)
                    .mapToObj(id -> (id % 3 == 0 ? "x" : "") + id + ",1")
                    .collect(joining("\n", "id,n\n", "")));
    Processes processes = new Processes(folder);
    Path data = project.folder.resolve(".lakespec/local/data");
    String firstLoad = "_delta_log/00000000000000000001.json";

    processes.dieBeforeCommitting("t_error", project, "up");
    assertThat(data.resolve("t").resolve(firstLoad)).exists();
    assertThat(data.resolve("t_error").resolve(firstLoad)).doesNotExist();

    // The victim's metastore is its own, so this process adopts its folders first.
    assertThat(project.run("up").ok().err()).contains("finished a batch");
    assertThat(project.rows("SELECT count(*), count(DISTINCT id) FROM r.t"))
        .containsExactly("2000,2000");
    assertThat(project.rows("SELECT count(*), count(DISTINCT id) FROM r.t_error"))
        .containsExactly("1000,1000");
  }

  @Test
  void aFileThatIsTakenAwayToBeMendedLoadsWhenItIsBack() throws IOException {
    TestProject project =
        SharedSpark.project(folder).spec(SPEC.replace("@", "")).write("in/1.csv", "id,n\n1,1\n");
    project.run("up").ok();
    project.write("in/2.csv", "id;n\n2;1\n").write("in/3.csv", "id,n\n3,1\n");
    project.run("run").failed(1, "cannot read in/2.csv", "sep = ';'");
    project.delete("in/2.csv");
    project.run("run").ok();
    project.write("in/2.csv", "id,n\n2,1\n").run("run").ok();
    assertThat(project.rows("SELECT id FROM r.t")).containsExactlyInAnyOrder("1", "2", "3");
  }
}
