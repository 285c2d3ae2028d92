package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.runtime.internal.engine.spark.SparkEngine;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Lakespec does differently on a Spark session of its own, for speed alone. */
class TuningIT {
  @TempDir Path folder;

  @Test
  void onlyWorkOnSmallTablesIsInterpreted() throws IOException {
    SparkSession session = SharedSpark.session().newSession();
    session.conf().unset("spark.sql.codegen.wholeStage");
    session
        .udf()
        .register(
            "generates_code",
            functions
                .udf((UDF0<Boolean>) () -> SQLConf.get().wholeStageEnabled(), DataTypes.BooleanType)
                .asNondeterministic());
    TestProject project =
        SharedSpark.project(folder)
            .with((root, address) -> new SparkEngine(session, root, () -> {}))
            .spec(
                """
                LAYER s;
                ENTITY s.small (id BIGINT);
                ENTITY s.large (id BIGINT, noise STRING);
                ENTITY s.of_small AS SELECT id FROM s.small;
                """);
    project.run("apply").ok();
    project.sql("INSERT INTO s.small VALUES (1)");
    project.sql("INSERT INTO s.large SELECT id, sha2(string(id), 512) FROM range(50000)");
    project.run("run").ok();
    assertThat(project.rows("SELECT id FROM s.of_small")).containsExactly("1");

    SparkEngine engine = new SparkEngine(session, project.folder, () -> {});
    String query =
        "WITH w AS (SELECT id FROM s.small) SELECT generates_code() FROM w WHERE id IN (SELECT id FROM %s)";
    for (String source : new String[] {"s.small", "s.large", "range(1000000)"}) {
      assertThat(engine.execute(query.formatted(source)).values().get(0).get(0).asBoolean())
          .as(source)
          .isEqualTo(!source.equals("s.small"));
    }
    session.conf().set("spark.sql.codegen.wholeStage", true);
    assertThat(engine.execute(query.formatted("s.small")).values().get(0).get(0).asBoolean())
        .isTrue();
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
