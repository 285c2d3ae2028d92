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
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import scala.jdk.javaapi.CollectionConverters;

/** The one Spark session of all tests. A session and its metastore take many seconds to start. */
public final class SharedSpark {
  /**
   * Generating code, re-planning and compressing cost more than they save on a few rows. The tests
   * of the launcher and the package run without these settings.
   */
  static final Map<String, String> FOR_FEW_ROWS =
      Map.of(
          "spark.sql.codegen.factoryMode",
          "NO_CODEGEN",
          "spark.sql.codegen.wholeStage",
          "false",
          "spark.sql.adaptive.enabled",
          "false",
          "spark.sql.subexpressionElimination.enabled",
          "false",
          "spark.sql.ui.explainMode",
          "simple",
          "spark.broadcast.compress",
          "false",
          "spark.databricks.delta.snapshotPartitions",
          "1");

  private static SparkSession session;

  private static Path state;

  private SharedSpark() {}

  /** {@link #FOR_FEW_ROWS} as the options of another JVM. */
  static List<String> optionsForFewRows() {
    return FOR_FEW_ROWS.entrySet().stream().map(setting -> "-D" + setting).toList();
  }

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
    return new SparkEngine(session(), project, 2, () -> {});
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
