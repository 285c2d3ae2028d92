package dev.lakespec.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakespec.cli.TestProject;
import dev.lakespec.program.lake.EngineSpec;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.names.Naming;
import dev.lakespec.runtime.Engines;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A standalone master and a worker on loopback, with nothing but Spark's own jars. */
@Slow("starts a Spark cluster")
class ClusterIT {
  private static final String NOT_SPARKS =
      "(lakespec-|delta-|unitycatalog-|spark-avro|fastcsv|picocli|hive-jdbc|junit|assertj|archunit|jqwik|tpch).*";

  /**
   * One lake is loaded by the runner and then by the command, which must each understand what the
   * other stored.
   */
  @Test
  void theRunnerAndTheCommandGiveTheRowsOfEmbeddedSpark(@TempDir Path folder) throws Exception {
    Path home = Files.createDirectories(folder.resolve("spark/jars")).getParent();
    Files.createFile(home.resolve("RELEASE"));
    for (Path jar : Processes.jars("(?!" + NOT_SPARKS + ").*")) {
      Files.deleteIfExists(home.resolve("jars").resolve(jar.getFileName()));
      Files.createSymbolicLink(home.resolve("jars").resolve(jar.getFileName()), jar);
    }
    String sparkOnly = home + "/jars/*";
    Map<String, String> variables =
        Map.of("SPARK_HOME", home.toString(), "SPARK_SCALA_VERSION", "2.13");
    int port = Processes.freePort();
    String master = "spark://127.0.0.1:" + port;
    Map<String, String> settings =
        new TreeMap<>(
            Map.of(
                "spark.driver.host",
                "127.0.0.1",
                "spark.driver.bindAddress",
                "127.0.0.1",
                "spark.ui.enabled",
                "false",
                "spark.executor.extraJavaOptions",
                Processes.QUICK + " -Dfile.encoding=UTF-8",
                "spark.sql.shuffle.partitions",
                "1"));
    settings.putAll(SharedSpark.FOR_FEW_ROWS);
    TestProject project =
        SharedSpark.project(folder)
            .copy("cdc")
            .write(
                "cluster.lake",
                "ENVIRONMENT cluster (master = '"
                    + master
                    + "', root = 'lake', var.inbox = 'data', "
                    + settings.entrySet().stream()
                        .map(each -> "conf." + each.getKey() + " = '" + each.getValue() + "'")
                        .collect(joining(", "))
                    + ")");
    project.run("compile").ok();
    UnaryOperator<String> byFolder =
        entity -> "delta.`${lakespec.project}/lake/" + entity.replace('.', '/') + "`";

    try (Processes processes = new Processes(folder)) {
      processes.awaitPort(
          "master",
          processes.start(
              "master",
              sparkOnly,
              variables,
              List.of(
                  "-Dspark.master.rest.enabled=false",
                  "org.apache.spark.deploy.master.Master",
                  "--host",
                  "127.0.0.1",
                  "--port",
                  String.valueOf(port),
                  "--webui-port",
                  "0")),
          port);
      processes.start(
          "worker",
          sparkOnly,
          variables,
          List.of(
              "org.apache.spark.deploy.worker.Worker",
              "--host",
              "127.0.0.1",
              "--webui-port",
              "0",
              "--cores",
              "2",
              "--memory",
              "2g",
              master));

      // What a platform with Delta provides.
      settings.putAll(
          Map.of(
              "spark.sql.extensions",
              "io.delta.sql.DeltaSparkSessionExtension",
              "spark.sql.catalog.spark_catalog",
              "org.apache.spark.sql.delta.catalog.DeltaCatalog",
              "spark.sql.catalogImplementation",
              "hive",
              "spark.hadoop.javax.jdo.option.ConnectionURL",
              "jdbc:derby:"
                  + project.folder.resolve(".lakespec/cluster/metastore")
                  + ";create=true",
              "spark.sql.artifact.isolation.enabled",
              "false",
              "spark.sql.codegen.cache.maxEntries",
              "2000",
              "spark.log.level",
              "WARN",
              "spark.jars",
              Processes.jars("(delta-(?!standalone)|unitycatalog-).*").stream()
                  .map(Path::toString)
                  .collect(joining(","))));
      List<String> submit =
          new ArrayList<>(List.of("org.apache.spark.deploy.SparkSubmit", "--master", master));
      settings.forEach((key, value) -> submit.addAll(List.of("--conf", key + "=" + value)));
      submit.addAll(
          List.of(
              Path.of("../runner/target/lakespec-runner.jar").toRealPath().toString(),
              "ddl,load",
              project.folder.resolve("generated/cluster").toString()));
      processes.assertSucceeds("runner", processes.start("runner", sparkOnly, variables, submit));
      CdcSample.assertFirstRows(project, byFolder);

      CdcSample.deliverLaterEvents(project);
      project.spec(
          Files.readString(project.folder.resolve("lake.lake"))
              .replace(
                  "ENTITY bronze.customer_events",
                  "ENTITY bronze.customer_events PARTITIONED BY (op)"));
      processes.assertSucceeds(
          "lakespec",
          processes.lakespec(List.of(), project, "up", "-e", "cluster", "--allow=rewrite"));
      assertThat(processes.log("lakespec")).contains("rewrite in one commit", "Applied 1 step.");
      CdcSample.assertLaterRows(project, byFolder);
      assertThat(home.resolve("work").toFile().list())
          .as("an executor's folder for each driver")
          .hasSize(2);
    }
    assertThatThrownBy(
            () ->
                Engines.start(
                    project.folder,
                    new LakeAddress(
                        "l",
                        "cluster",
                        "cluster",
                        new Naming(null, ""),
                        new EngineSpec.OwnSession(master, Map.of(), false),
                        "state",
                        "state",
                        null,
                        "local")))
        .hasMessage("no Spark master answers at " + master);
  }
}
