package dev.lakespec.tests;

import dev.lakespec.cli.TestProject;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.internal.engine.spark.EmbeddedSpark;
import dev.lakespec.runtime.internal.engine.spark.SparkEngine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import scala.jdk.javaapi.CollectionConverters;

/** The one Spark session of all tests. A session and its metastore take many seconds to start. */
public final class SharedSpark {
  /**
   * Generating and re-planning code costs more than it saves on a few rows. The launcher's test
   * runs without these.
   */
  static final Map<String, String> FOR_FEW_ROWS =
      Map.of(
          "spark.sql.codegen.factoryMode",
          "NO_CODEGEN",
          "spark.sql.codegen.wholeStage",
          "false",
          "spark.sql.adaptive.enabled",
          "false",
          "spark.databricks.delta.snapshotPartitions",
          "1");

  private static SparkSession session;

  private static Path state;

  private SharedSpark() {}

  static Path log() {
    return state.resolve("spark.log");
  }

  public static synchronized SparkSession session() {
    if (session == null) {
      try {
        state =
            Files.createTempDirectory(
                Files.createDirectories(Path.of("target")).toRealPath(), "spark");
        EmbeddedSpark.logTo(state);
        session = EmbeddedSpark.session(state, null, FOR_FEW_ROWS);
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
    return session;
  }

  public static Engine engine(Path project, LakeAddress address) {
    return new SparkEngine(session(), project, () -> {});
  }

  static void reset() {
    for (String schema :
        CollectionConverters.asJava(session().sharedState().externalCatalog().listDatabases())) {
      if (!schema.equals("default")) {
        session().sql("DROP SCHEMA `" + schema + "` CASCADE");
      }
    }
    org.apache.spark.sql.delta.DeltaLog.clearCache();
  }

  /** A project with an empty lake on this session. */
  public static TestProject project(Path parent) throws IOException {
    reset();
    return TestProject.offline(parent).with(SharedSpark::engine);
  }
}
