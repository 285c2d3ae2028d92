package dev.lakespec.runtime.internal.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakespec.compiler.internal.diagnostic.Limits;
import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.runtime.internal.engine.Engine;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import java.nio.file.Path;
import java.util.Map;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.FileAppender;
import org.apache.logging.log4j.core.layout.PatternLayout;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.ResolveEventTimeWatermark$;

/** Starts Spark in this process, with a Derby metastore in the environment's state folder. */
public final class EmbeddedSpark {
  private EmbeddedSpark() {}

  /** An engine with a session of its own, which ends when the engine is closed. */
  public static Engine start(Path projectFolder, Environment environment) {
    if (SparkSession.getDefaultSession().isDefined()) {
      throw new LakeFailure(
          "this process already has a Spark session",
          "stop it first; an embedded lake needs a metastore of its own");
    }
    Path state = projectFolder.resolve(environment.stateFolder());
    SparkSession session = session(state, environment.settings());
    return new SparkEngine(session, projectFolder, session::stop);
  }

  public static SparkSession session(Path state, Map<String, String> settings) {
    if (state.toString().contains(";")) {
      throw new LakeFailure(
          "Derby cannot keep a metastore under " + state,
          "move the project to a folder with no `;` in its path");
    }
    System.setProperty("derby.stream.error.file", state.resolve("derby.log").toString());
    String cores = String.valueOf(Runtime.getRuntime().availableProcessors());
    SparkSession.Builder builder =
        SparkSession.builder()
            .appName("lakespec")
            .master("local[*]")
            .enableHiveSupport()
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.ui.showConsoleProgress", false)
            .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
            .config(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            .config("spark.sql.warehouse.dir", state.resolve("warehouse").toString())
            .config(
                "spark.hadoop.javax.jdo.option.ConnectionURL",
                "jdbc:derby:" + state.resolve("metastore") + ";create=true")
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.ansi.enabled", true)
            .config("spark.sql.analyzer.maxIterations", 5L * Limits.NESTING)
            .config("spark.sql.variable.substitute", false)
            .config("spark.sql.datetime.java8API.enabled", true)
            .config("spark.sql.legacy.javaCharsets", true)
            // With pruning, a malformed CSV row passes if the query happens not to select the bad
            // part.
            .config("spark.sql.csv.parser.columnPruning.enabled", false)
            // Spark's defaults are sized for clusters, and make a small lake wait on empty tasks.
            .config("spark.sql.shuffle.partitions", cores)
            .config("spark.sql.sources.parallelPartitionDiscovery.parallelism", cores)
            .config("spark.databricks.delta.snapshotPartitions", 1)
            // Every commit runs the same generated code of Delta's, which a smaller cache keeps
            // evicting.
            .config("spark.sql.codegen.cache.maxEntries", 2000);
    LocalDisk.SETTINGS.forEach(builder::config);
    settings.forEach(builder::config);
    // A session on a Hive metastore lacks the rule for WATERMARK that Spark's other sessions have.
    builder.withExtensions(
        extensions -> {
          extensions.injectResolutionRule(session -> ResolveEventTimeWatermark$.MODULE$);
          return scala.runtime.BoxedUnit.UNIT;
        });
    return SparkErrors.guard(builder::getOrCreate);
  }

  /** Sends this process's log to {@code spark.log} in a folder, in place of the last one there. */
  public static void logTo(Path folder) {
    LoggerContext context = LoggerContext.getContext(false);
    FileAppender file =
        FileAppender.newBuilder()
            .setName("lakespec")
            .withFileName(folder.resolve("spark.log").toString())
            .withAppend(false)
            .setLayout(
                PatternLayout.newBuilder()
                    .withCharset(UTF_8)
                    .withPattern("%d{ISO8601} %p %c{1}: %m%n%ex")
                    .build())
            .build();
    file.start();
    context.getConfiguration().getRootLogger().addAppender(file, Level.INFO, null);
    context.getConfiguration().getRootLogger().setLevel(Level.WARN);
    context.updateLoggers();
  }
}
