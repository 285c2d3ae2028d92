package dev.lakespec.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.Engines;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.internal.engine.spark.SparkEngine;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.Lease;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A lake on MinIO with a shared Hive metastore, and several drivers. The jars for S3 are those that
 * the manual names.
 */
@Slow("starts MinIO, a metastore and three drivers")
public class SharedLakeIT {
  private static final String KEY = "test-key-of-this-server";

  private static final String ENTITIES =
      """
      LAYER f FILES; LAYER r PATH 'r/{entity}'; LAYER m;
      ENTITY f.inbox (id INT SUBJECT person, n STRING) FORMAT csv LOCATION 's3a://lake/inbox';
      ENTITY f.kept COPY FROM f.inbox LOCATION 's3a://lake/kept';
      ENTITY r.raw AS SELECT id, n, unix_millis(_metadata.file_modification_time) AS arrived FROM STREAM f.kept;
      ENTITY r.clean (id INT, n INT) CONFORM ON VIOLATION QUARANTINE AS SELECT id, n FROM STREAM r.raw;
      ENTITY m.notes (text STRING);
      """;

  @Test
  void loadsMigrationsAndErasureSurviveOtherDriversAndAKill(@TempDir Path folder) throws Exception {
    String classPath =
        System.getProperty("java.class.path") + File.pathSeparator + Installed.jars("s3");
    Path minio = Installed.at("LAKESPEC_TEST_MINIO", "the program minio");
    int s3 = Processes.freePort();
    int metastore = Processes.freePort();
    Map<String, String> keys =
        Map.of(
            "AWS_ACCESS_KEY_ID",
            KEY,
            "AWS_SECRET_ACCESS_KEY",
            KEY,
            "AWS_EC2_METADATA_DISABLED",
            "true");
    Files.createDirectories(folder.resolve("minio/lake"));
    try (Processes processes = new Processes(folder)) {
      Process storage =
          processes.start(
              "minio",
              Map.of(
                  "MINIO_ROOT_USER",
                  KEY,
                  "MINIO_ROOT_PASSWORD",
                  KEY,
                  "MINIO_BROWSER",
                  "off",
                  "MINIO_UPDATE",
                  "off"),
              List.of(minio.toString(), "server", "--address", "127.0.0.1:" + s3, "minio"));
      processes.awaitPort("minio", storage, s3);
      Process hive =
          processes.start(
              "metastore",
              classPath,
              keys,
              Lists.concat(
                  List.of(
                      MetastoreServer.class.getName(),
                      String.valueOf(metastore),
                      "hive.metastore.warehouse.dir=" + folder.resolve("warehouse")),
                  storageSettings(s3).entrySet().stream().map(Object::toString).toList()));
      processes.awaitPort("metastore", hive, metastore);
      processes.assertSucceeds(
          "scenario",
          processes.start(
              "scenario",
              classPath,
              keys,
              List.of(
                  "-Xmx2g",
                  SharedLakeIT.class.getName(),
                  folder.toString(),
                  String.valueOf(s3),
                  String.valueOf(metastore))));
    }
  }

  private static Map<String, String> storageSettings(int port) {
    return Map.of(
        "fs.s3a.endpoint", "http://127.0.0.1:" + port,
        "fs.s3a.endpoint.region", "us-east-1",
        "fs.s3a.path.style.access", "true",
        "fs.s3a.aws.credentials.provider",
            "software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider");
  }

  public static void main(String[] arguments) {
    OwnSpark.playAndExit(
        () ->
            new Scenario(
                    Path.of(arguments[0]),
                    Integer.parseInt(arguments[1]),
                    Integer.parseInt(arguments[2]))
                .play());
  }

  /** A query calls this, to say that it has begun and to wait until the test lets it go on. */
  public static String pause(String folder) throws Exception {
    Files.writeString(Path.of(folder, "begun"), "");
    await(Path.of(folder, "go on"), () -> true);
    return "written by a driver that had lost its lease";
  }

  private static void await(Path file, BooleanSupplier mayStillCome) throws InterruptedException {
    for (int tries = 0; !Files.exists(file); tries++) {
      assertThat(mayStillCome.getAsBoolean() && tries < 15_000).as("waiting for " + file).isTrue();
      Thread.sleep(20);
    }
  }

  private static final class Scenario {
    private final Path folder;
    private final String head;
    private final TestProject project;

    /** The same lake in another clone of the project, with a shorter lease. */
    private final TestProject clone;

    private SparkSession session;

    Scenario(Path folder, int s3, int metastore) throws IOException {
      this.folder = folder;
      this.head =
          "LAKE l; ENVIRONMENT local (root = 's3a://lake/root', conf.spark.sql.warehouse.dir = 's3a://lake/managed', conf.spark.hadoop.hive.metastore.uris = 'thrift://127.0.0.1:"
              + metastore
              + "', "
              + storageSettings(s3).entrySet().stream()
                  .map(
                      each ->
                          "conf.spark.hadoop." + each.getKey() + " = '" + each.getValue() + "', ")
                  .collect(joining());
      this.project = TestProject.offline(folder.resolve("one")).with(this::engine);
      this.clone = TestProject.offline(folder.resolve("other"));
    }

    /** Each command takes the lease, but all share one session. */
    private Engine engine(Path projectFolder, LakeAddress address) {
      if (session == null) {
        Engines.start(projectFolder, address);
        session = SparkSession.getDefaultSession().get();
      }
      return new SparkEngine(session, projectFolder, () -> {});
    }

    private void spec(String keys, String entities) throws IOException {
      project.spec(head + keys + ");\n" + entities);
      clone.spec(head + "conf." + Lease.SECONDS + " = 20, " + keys + ");\n" + entities);
    }

    void play() throws Exception {
      spec("", ENTITIES);
      project.run("apply").ok();
      long arrived = deliver("1.csv", "id,n\n1,5\n2,many\n3,7\n");
      try (Processes processes = new Processes(folder)) {
        oneDriverAtATime(processes);
        assertThat(project.rows("SELECT DISTINCT arrived FROM r.raw"))
            .containsExactly(String.valueOf(arrived));
        migrateAcrossAKill(processes);
      }
      assertThat(project.rows("SELECT * FROM r.typed"))
          .containsExactlyInAnyOrder("1,5", "3,7", "4,9");
      assertThat(project.rows("SELECT * FROM r.typed_error").toString()).contains("2,many");
      project.assertNothingToPlan();

      project.run("maintain", "r.typed").ok();
      assertThat(project.run("erase", "person", "3", "--allow=data-loss").out())
          .contains("s3a://lake/inbox/1.csv");
      deliver("3.csv", "id,n\n5,11\n");
      project.run("run").ok();
      assertThat(project.rows("SELECT id FROM r.typed")).containsExactlyInAnyOrder("1", "4", "5");
      moveIsFinishedAfterHalfItsSourceWasDeleted();
    }

    private void oneDriverAtATime(Processes processes) throws Exception {
      Process other =
          processes.lakespec(
              List.of(),
              clone,
              "sql",
              "INSERT INTO m.notes SELECT reflect('"
                  + SharedLakeIT.class.getName()
                  + "', 'pause', "
                  + Quote.string(folder.toString())
                  + ")");
      await(folder.resolve("begun"), other::isAlive);
      project.run("run").failed(1, "the lake is in use by process " + other.pid());

      signal("STOP", other);
      project.run("run").ok();
      Files.createFile(folder.resolve("go on"));
      signal("CONT", other);
      assertThat(other.waitFor(5, TimeUnit.MINUTES) && other.exitValue() == 1)
          .as(processes.log("lakespec"))
          .isTrue();
      assertThat(processes.log("lakespec")).contains("could not renew its lease");
      assertThat(project.rows("SELECT * FROM m.notes")).isEmpty();
    }

    private static void signal(String name, Process process) throws Exception {
      assertThat(
              new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                  .start()
                  .waitFor())
          .isZero();
    }

    /**
     * A stream's source is rewritten, its table is renamed and relocated, and the checkpoints move.
     */
    private void migrateAcrossAKill(Processes processes) throws Exception {
      spec(
          "state = 's3a://lake/root2'",
          ENTITIES
              .replace("ENTITY r.raw", "ENTITY r.raw PARTITIONED BY (n)")
              .replace("r.clean (id INT, n INT)", "r.typed (id INT, n BIGINT) RENAMED FROM clean")
              .replace("m.notes (text STRING)", "m.notes (text STRING, added INT)"));
      Process victim = processes.lakespec(List.of(), clone, "apply", "--allow=relocate,rewrite");
      try {
        await(folder.resolve("minio/lake/root/r/typed/_delta_log"), victim::isAlive);
      } catch (AssertionError ended) {
        throw new AssertionError(processes.log("lakespec"), ended);
      }
      victim.destroyForcibly().waitFor();
      deliver("2.csv", "id,n\n4,9\n");
      project.run("up", "--allow=relocate,rewrite").ok();
    }

    private void moveIsFinishedAfterHalfItsSourceWasDeleted() throws IOException {
      SparkStatements spark = new SparkStatements(session, "", false);
      Folders folders = new Folders(spark);
      for (String file : List.of("to/a", "to/b", "from/b", "from.moved")) {
        folders.write(spark.qualified("s3a://lake/" + file), "s3a://lake/to");
      }
      folders.move(spark.qualified("s3a://lake/from"), spark.qualified("s3a://lake/to"));
      assertThat(folders.filesIn(spark.qualified("s3a://lake/to"))).containsOnlyKeys("a", "b");
      assertThat(folders.filesIn(spark.qualified("s3a://lake/")).keySet())
          .noneMatch(name -> name.startsWith("from") || name.contains("leases/"));
    }

    /** Returns the file's modification time. */
    private long deliver(String name, String text) throws IOException {
      SparkStatements spark = new SparkStatements(session, "", false);
      new Folders(spark).write(spark.qualified("s3a://lake/inbox/" + name), text);
      return new Folders(spark)
          .filesIn(spark.qualified("s3a://lake/inbox"))
          .get(name)
          .getModificationTime();
    }
  }
}
