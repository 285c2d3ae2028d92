package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.runtime.internal.engine.spark.SparkEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No row is lost, wherever {@code apply} stops and whoever writes meanwhile. */
@Slow("crashes `apply` at every point, and starts two more Spark processes")
class InterruptionIT {
  private static final String BEFORE = "LAYER r PATH '{entity}'; ENTITY r.old (a INT);";
  private static final String AFTER =
      "LAYER r PATH '{entity}'; ENTITY r.new (a STRING NOT NULL, CONSTRAINT c CHECK (a <> '')) RENAMED FROM r.old;";

  @TempDir Path folder;

  private TestProject started(String before) throws IOException {
    TestProject project = SharedSpark.project(folder).spec(before);
    project.run("apply").ok();
    project.sql("INSERT INTO r.old VALUES (1), (2)");
    return project;
  }

  /** Each round gets one action further than the last, and starts from whatever that one left. */
  @Test
  void applyFinishesAfterACrashAtEveryPoint() throws IOException {
    TestProject project = started(BEFORE).spec(AFTER);
    Set<String> reached = new LinkedHashSet<>();
    for (int crashes = 0; ; crashes++) {
      assertThat(crashes).isLessThan(30);
      String plan =
          String.join(
              " ", project.run("plan", "--format=json").ok().json().findValuesAsText("action"));
      // Within one plan, crash a little later each time; a shorter plan starts the count again.
      int allowed = 1;
      while (!reached.add(plan + " after " + allowed)) {
        allowed++;
      }

      TestProject.Result result =
          project.with(Crash.afterChanges(allowed)).run("apply", MigrationIT.EVERYTHING);
      assertThat(result.status()).as(result.err()).isIn(0, 70);
      assertThat(project.rows("SELECT * FROM r.new")).containsExactlyInAnyOrder("1", "2");
      if (result.status() == 0) {
        break;
      }
    }
    assertThat(reached).contains("relocate rewrite after 5", "drop rewrite after 4");
    assertNothingIsLeft(project);
  }

  @Test
  void aRelocationThatIsTakenBackOpensTheTableAgain() throws IOException {
    TestProject project = started(BEFORE).spec(BEFORE.replace("{entity}", "v2/{entity}"));

    project.with(Crash.afterChanges(3)).run("apply", "--allow=relocate");
    project.run("sql", "INSERT INTO r.old VALUES (3)").failed(1, "lakespec_relocated");
    project.spec(BEFORE).run("apply").ok();
    project.sql("DELETE FROM r.old WHERE a = 1");
    assertThat(project.rows("SELECT * FROM r.old")).containsExactly("2");
    project.assertNothingToPlan();
  }

  private static void assertNothingIsLeft(TestProject project) throws IOException {
    project.assertNothingToPlan();
    assertThat(project.rows("SHOW TABLES IN r")).containsExactly("r,new,false");
    assertThat(project.rows("SHOW TBLPROPERTIES r.new").toString())
        .doesNotContain("closed", "relocated", "copyOf", "appendOnly,true");
    assertThat(project.folder.resolve(".lakespec/local/data/new/_lakespec_copy")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"(a BIGINT)", "(a INT) LOCATION 'moved'"})
  void noAcknowledgedRowIsLost(String definition) throws Exception {
    TestProject project = started(BEFORE).spec(BEFORE.replace("(a INT)", definition));
    SparkSession writer = SharedSpark.session().newSession();
    List<String> acknowledged = Collections.synchronizedList(new ArrayList<>(List.of("1", "2")));
    AtomicBoolean stop = new AtomicBoolean();
    Thread appender =
        new Thread(
            () -> {
              for (int row = 3; row < 40 && !stop.get(); row++) {
                try {
                  writer.sql("INSERT INTO r.old VALUES (" + row + ")");
                  acknowledged.add(String.valueOf(row));
                } catch (Exception refused) {
                  writer.catalog().refreshTable("r.old");
                }
              }
            });
    appender.start();
    TestProject.Result contended = project.run("apply", MigrationIT.EVERYTHING);
    stop.set(true);
    appender.join(TimeUnit.MINUTES.toMillis(5));
    assertThat(appender.isAlive()).isFalse();
    if (contended.status() != 0) {
      contended.failed(1, "another writer");
      project.run("apply", MigrationIT.EVERYTHING).ok();
    }
    assertThat(project.rows("SELECT * FROM r.old"))
        .containsExactlyInAnyOrderElementsOf(acknowledged);
    project.assertNothingToPlan();
  }

  /** The other process writes the new files, and is killed before it can commit them. */
  @Test
  void applyFinishesAfterAProcessIsKilledInARewrite() throws Exception {
    String located = "LAYER r; ENTITY r.old (a INT) LOCATION 'table';";
    TestProject project = started(located);
    project.spec(
        located.replace("(a INT)", "(a INT, b STRING BACKFILL (string(a))) PARTITIONED BY (a)"));
    Processes processes = new Processes(folder);
    processes.dieBeforeCommitting("table", project, "apply", "--allow=rewrite");
    assertThat(project.folder.resolve("table/a=1")).isNotEmptyDirectory();

    assertThat(project.rows("SELECT a FROM r.old")).containsExactlyInAnyOrder("1", "2");
    // A real process again, since the working table is in the victim's own metastore.
    processes.assertSucceeds(
        "lakespec", processes.lakespec(List.of(), project, "apply", "--allow=rewrite"));
    assertThat(project.folder.resolve(".lakespec/local/warehouse/r.db")).isEmptyDirectory();
    assertThat(project.rows("SELECT * FROM r.old")).containsExactlyInAnyOrder("1,1", "2,2");
    project.assertNothingToPlan();
  }

  private static final CountDownLatch READING = new CountDownLatch(1);
  private static final CountDownLatch APPENDED = new CountDownLatch(1);

  /** The race that matters, without luck: the append lands after the rewrite has read the table. */
  @Test
  void aRewriteStartsAgainAfterAnAppend() throws Exception {
    TestProject project = started(BEFORE);
    project.sql("CREATE TABLE r.shape (a STRING) USING delta");
    SparkSession rewriter = SharedSpark.session().newSession();
    rewriter
        .udf()
        .register(
            "held",
            (org.apache.spark.sql.api.java.UDF1<Integer, String>)
                value -> {
                  READING.countDown();
                  assertThat(APPENDED.await(5, TimeUnit.MINUTES)).isTrue();
                  return value.toString();
                },
            org.apache.spark.sql.types.DataTypes.StringType);
    FutureTask<Boolean> rewrite =
        new FutureTask<>(
            () ->
                new SparkEngine(rewriter, project.folder, () -> {})
                    .migrator()
                    .orElseThrow()
                    .rewrite(
                        ObjectName.parse("r.old"),
                        ObjectName.parse("r.shape"),
                        "SELECT held(a) AS a FROM (SELECT /*+ COALESCE(1) */ * FROM r.old)"),
            true);
    new Thread(rewrite).start();
    assertThat(READING.await(5, TimeUnit.MINUTES)).isTrue();
    project.sql("INSERT INTO r.old VALUES (3)");
    APPENDED.countDown();
    rewrite.get(5, TimeUnit.MINUTES);
    assertThat(project.json("SELECT * FROM r.old"))
        .containsExactlyInAnyOrder("{'a':'1'}", "{'a':'2'}", "{'a':'3'}");
  }
}
