package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.runtime.internal.engine.spark.SparkEngine;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Lakespec does differently on a Spark session of its own, for speed alone. */
class TuningIT {
  @TempDir Path folder;

  /** The shared session generates no code and plans each query once, unlike a user's. */
  private TestProject projectWithSparksDefaults() throws IOException {
    SparkSession session = SharedSpark.session().newSession();
    session.conf().unset("spark.sql.codegen.wholeStage");
    session.conf().unset("spark.sql.codegen.factoryMode");
    session.conf().unset("spark.sql.adaptive.enabled");
    session.conf().set("spark.sql.jsonGenerator.ignoreNullFields", false);
    return SharedSpark.project(folder)
        .with((root, address) -> new SparkEngine(session, root, () -> {}));
  }

  @Test
  void aSmallQueryMeansWhatItDoesInPlainSpark() throws IOException {
    String castsOnlyWhatMatches =
        "WITH t AS (SELECT kind, CAST(v AS INT) AS n FROM %s) SELECT kind, n FROM t JOIN s.kinds USING (kind)";
    TestProject project =
        projectWithSparksDefaults()
            .spec(
                """
                LAYER s;
                ENTITY s.given (kind STRING, v STRING);
                ENTITY s.kinds (kind STRING);
                ENTITY s.recomputed AS %s;
                ENTITY s.streamed (CONSTRAINT positive EXPECT (n > 0) ON VIOLATION DROP ROW) AS %s;
                ASSERTION adds_up CHECK ((SELECT sum(n) FROM (%1$s)) = 3) ON VIOLATION FAIL UPDATE;
                ENTITY s.shuffled (CONSTRAINT some EXPECT (c > 0) ON VIOLATION DROP ROW)
                  AS SELECT to_json(named_struct('a', nullif(v, v))) AS j, count(*) AS c FROM s.given GROUP BY 1;
                """
                    .formatted(
                        castsOnlyWhatMatches.formatted("s.given"),
                        castsOnlyWhatMatches.formatted("STREAM s.given")));
    project.run("apply").ok();
    project.sql(
        "INSERT INTO s.given VALUES ('number', '1'), ('number', '2'), ('text', 'abc'), ('text', 'defghijkl')");
    project.sql("INSERT INTO s.kinds VALUES ('number')");
    project.run("run").ok();

    assertThat(
            project.rows("SELECT sum(n) FROM s.recomputed UNION ALL SELECT sum(n) FROM s.streamed"))
        .containsExactly("3", "3");
    assertThat(project.rows("SELECT length(j), c FROM s.shuffled"))
        .containsExactly("{\"a\":null}".length() + ",4");
  }

  /**
   * The rows fill many of the blocks in which a batch is kept, and some are larger than a block.
   */
  @Test
  void aBatchKeepsRowsOfEverySize() throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .spec(
                """
                LAYER s;
                ENTITY s.given (id BIGINT, text STRING, parts ARRAY<STRING>);
                ENTITY s.checked (CONSTRAINT odd EXPECT (id % 2 = 1) ON VIOLATION QUARANTINE)
                  AS SELECT * FROM STREAM s.given;
                """);
    project.run("apply").ok();
    project.sql(
        "INSERT INTO s.given SELECT id, repeat(string(id % 10), IF(id % 999 = 0, 700000, id % 300)), IF(id % 3 = 0, NULL, array(string(id), NULL)) FROM range(5000)");
    project.run("run").ok();

    String fingerprint = "SELECT count(*), sum(hash(id, text, parts)) FROM ";
    assertThat(project.rows(fingerprint + "s.checked"))
        .isEqualTo(project.rows(fingerprint + "s.given WHERE id % 2 = 1"));
    assertThat(project.rows(fingerprint + "s.checked_error"))
        .isEqualTo(project.rows(fingerprint + "s.given WHERE id % 2 = 0"));
  }

  @Test
  void aWrongNumberOfEntitiesAtOnceIsRefusedBeforeSparkStarts() throws IOException {
    TestProject project =
        TestProject.offline(folder)
            .spec(
                "LAKE l; ENVIRONMENT local (conf.spark.lakespec.entitiesAtOnce = 0); LAYER s; ENTITY s.t (id INT);")
            .with(dev.lakespec.runtime.Engines::start);
    project
        .run("up")
        .failed(1, "`conf.spark.lakespec.entitiesAtOnce` is `0`", "give a number from 1 to 99");
  }
}
