package dev.lakespec.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakespec.cli.TestProject;
import dev.lakespec.compiler.Compilation;
import dev.lakespec.program.load.Definition;
import dev.lakespec.program.names.Selector;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.stored.JobReader;
import dev.lakespec.program.stored.StoredJob;
import dev.lakespec.runtime.job.JobTasks;
import dev.lakespec.runtime.report.Results;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tasks of a job on Databricks, as far as open-source Spark can run them. */
class DatabricksJobIT {
  @TempDir Path folder;

  private static final String FOR_THE_RUNNER =
      """
      LAKE l; LAYER f FILES; LAYER r;
      ENVIRONMENT local (var.inbox = 'data');
      ENVIRONMENT job (target = 'databricks', state = '%1$s/state', var.inbox = 'governed://bucket%1$s/inbox');
      ENVIRONMENT closed (target = 'databricks', state = 'governed://bucket%1$s/state', var.inbox = 'governed://bucket%1$s/inbox');
      ENTITY f.lines (id INT, name STRING) FORMAT csv LOCATION '{inbox}/lines';
      ENTITY f.typed (id INT) FORMAT parquet LOCATION '{inbox}/typed';
      ENTITY f.absent (id INT) FORMAT json LOCATION '{inbox}/absent';
      ENTITY f.seed (id INT) FORMAT csv LOCATION 'seeds/ids.csv';
      ENTITY r.masked (n BIGINT GENERATED ALWAYS AS IDENTITY, id INT, name STRING MASK ('*'), CONSTRAINT c EXPECT (id > 0) ON VIOLATION QUARANTINE)
        AS SELECT * FROM STREAM f.lines;
      ENTITY r.filtered ROW FILTER (id > 0) AS SELECT * FROM f.typed UNION ALL SELECT * FROM f.absent UNION ALL SELECT * FROM f.seed;
      """;

  /** Open-source Spark has no masks, so the statements that put them on are left out. */
  private static Results load(TestProject project, String environment) throws IOException {
    Map<String, String> files = Compilation.of(project.folder).files();
    StoredJob whole = JobReader.read(environment, path -> files.get(environment + "/" + path));
    StoredJob stored =
        new StoredJob(
            whole.definitions().stream()
                .filter(
                    each ->
                        each.kind() == Definition.Kind.SCHEMA
                            || (each.kind() == Definition.Kind.TABLE && environment.equals("job")))
                .toList(),
            whole.job(),
            whole.storage());
    SparkSession session = SharedSpark.session().newSession();
    session.conf().set("fs.governed.impl", GovernedStorage.class.getName());
    try (JobTasks job = new JobTasks(stored, session, project.folder.toString(), line -> {})) {
      job.define(line -> {});
      return job.load(
          Selector.selectAll(List.of(), stored.job().dependencies(), selector -> null),
          false,
          false);
    }
  }

  @Test
  @Slow("plays a long scenario")
  void theRunnerReadsFilesThroughSparkAndMergesIntoProtectedTables() throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .spec(FOR_THE_RUNNER.formatted(folder))
            .write("seeds/ids.csv", "id\n7\n")
            .write("../inbox/lines/a b/1.csv", "name,id\nx,1\ny,-1\n")
            .write("../inbox/lines/2.csv", "");
    SharedSpark.session()
        .sql("SELECT 8 AS id")
        .write()
        .parquet(folder.resolve("inbox/typed").toString());
    assertThat(load(project, "job").problems()).isEmpty();
    assertThat(project.rows("SELECT id FROM r.filtered")).containsExactlyInAnyOrder("7", "8");

    project.write("../inbox/lines/2.csv", "id,name\n2,\"z\n").write("seeds/ids.csv", "id\n9\n");
    assertThat(load(project, "job").problems())
        .singleElement()
        .asString()
        .contains("inbox/lines/2.csv, line 2", "quote");
    project.write("../inbox/lines/2.csv", "id,name\n2,z\n");
    assertThat(load(project, "job").problems()).isEmpty();
    assertThat(project.rows("SELECT id, name FROM r.masked WHERE n > 0"))
        .containsExactlyInAnyOrder("1,x", "2,z");
    assertThat(project.rows("SELECT id FROM r.masked_error")).containsExactly("-1");
    assertThat(project.rows("SELECT id FROM r.filtered")).containsExactlyInAnyOrder("8", "9");
    assertThat(Compilation.of(project.folder).files())
        .allSatisfy(
            (path, text) ->
                assertThat(path.matches("job/(load|refresh)/.*") ? text : "")
                    .doesNotContain("INSERT INTO", "INSERT OVERWRITE"));

    assertThatThrownBy(() -> load(project, "closed"))
        .isInstanceOfSatisfying(
            LakeFailure.class,
            failure -> assertThat(failure.hint()).contains("`state`", "must be volumes"));
  }

  @Test
  @Slow("starts PySpark")
  void theScriptOfAPipelinesJobDefinesTablesAndChecksThem() throws Exception {
    Path spark = Installed.spark();
    TestProject project =
        TestProject.offline(folder)
            .spec(
                """
        LAKE l; ENVIRONMENT prod (target = 'dlt', catalog = 'spark_catalog'); LAYER r COMMENT 'a; \\'b\\' -- c';
        -- It's not a statement; /* nor this
        ENTITY r.t (id INT NOT NULL, s VARCHAR(5), UNIQUE (id), CONSTRAINT c CHECK (s NOT RLIKE r'\\\\' AND s <> ';'));
        ASSERTION filled CHECK ((SELECT count(*) /* a /* nested; */ comment */ FROM r.t) > 0) ON VIOLATION FAIL UPDATE;
        ASSERTION small CHECK ((SELECT count(*) FROM r.t) < 2);
        ENTITY r.now (id INT, s STRING) MERGE BY (id) SNAPSHOT BY (day) HISTORY
          AS SELECT id, '\"""\\\\' AS s, day FROM VALUES (1, 1), (1, 2), (2, 2), (3, 2), (3, 3), (3, 4), (3, 4), (NULL, 5) t (id, day);
        """);
    project.run("compile").ok();
    String driver =
        """
        import sys
        sys.path.insert(0, sys.argv[1])
        import job
        def run(task):
            try:
                job.main(task, sys.argv[1], "spark_catalog")
                print("RESULT", task, "ok")
            except SystemExit as failure:
                print("RESULT", task, str(failure).splitlines()[0])
        run("ddl")
        run("assertions")
        sql = job.SparkSession.active().sql
        sql("ALTER TABLE r.t DROP CONSTRAINT c")
        run("ddl")
        sql("INSERT INTO r.t VALUES (1, 'a'), (1, 'b')")
        run("assertions")
        print("RESULT", [tuple(row) for row in sql("SELECT name, failed_rows FROM lakespec.runs WHERE status = 'violated' ORDER BY 1").collect()])
        sql("ALTER TABLE r.t ADD COLUMN extra INT")
        run("ddl")

        import runpy, types, pyspark
        flow = {}
        pyspark.pipelines = types.SimpleNamespace(create_auto_cdc_from_snapshot_flow=lambda **given: flow.update(given))
        runpy.run_path(sys.argv[1] + "/dlt/r/now.py")
        for last in (None, 2, 3, 4, 5):
            try:
                found = flow["source"](last)
                print("RESULT", found and (found[1], *found[0].first()))
            except ValueError as failure:
                print("RESULT", str(failure).split(";")[0])
        """;
    List<String> options = new ArrayList<>(SharedSpark.optionsForFewRows());
    options.addAll(
        List.of(
            Processes.QUICK,
            "-Dspark.ui.enabled=false",
            "-Dspark.driver.host=127.0.0.1",
            "-Dspark.sql.shuffle.partitions=1",
            "-Dspark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension",
            "-Dspark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog"));
    String delta =
        Processes.jars("(delta-(?!standalone)|unitycatalog-).*").stream()
            .map(Path::toString)
            .collect(joining(File.pathSeparator));
    try (Processes processes = new Processes(folder);
        Stream<Path> libraries = Files.list(spark.resolve("python/lib"))) {
      Map<String, String> variables =
          Map.of(
              "SPARK_HOME",
              spark.toString(),
              "SPARK_SUBMIT_OPTS",
              String.join(" ", options),
              "SPARK_DIST_CLASSPATH",
              delta,
              "PYSPARK_PYTHON",
              "python3",
              "PYTHONPATH",
              libraries.map(Path::toString).collect(joining(File.pathSeparator)));
      processes.assertSucceeds(
          "job",
          processes.start(
              "job",
              variables,
              List.of(
                  "python3",
                  "-B",
                  "-c",
                  driver,
                  project.folder.resolve("generated/prod").toString())));
    }
    assertThat(
            Files.readAllLines(folder.resolve("job.log")).stream()
                .filter(line -> line.contains("RESULT "))
                .map(line -> line.replaceFirst(".*RESULT ", "")))
        .containsExactly(
            "ddl ok",
            "assertions the assertion `filled` does not hold",
            "ddl ok",
            "assertions ok",
            "[('filled', None), ('small', None), ('t_id_unique', 2)]",
            "ddl spark_catalog.r.t is behind the spec: its columns differ",
            "(1, 1, '\"\"\"\\\\')",
            "spark_catalog.r.now: the snapshot 3 would delete more than half of the keys",
            "spark_catalog.r.now: the snapshot 4 has a key more than once",
            "spark_catalog.r.now: the snapshot 5 violates the expectation `id_not_null`",
            "None");
  }
}
