package dev.lakespec.runtime.internal.engine.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakespec.program.lake.EngineSpec;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.internal.engine.spark.delta.LeasedLogStore;
import dev.lakespec.runtime.internal.engine.spark.session.ReadAhead;
import dev.lakespec.runtime.internal.engine.spark.session.Secrets;
import dev.lakespec.runtime.internal.engine.spark.session.SparkErrors;
import dev.lakespec.runtime.internal.engine.spark.stream.SessionLoader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.FileAppender;
import org.apache.logging.log4j.core.layout.AbstractStringLayout;
import org.apache.logging.log4j.core.layout.PatternLayout;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.ResolveEventTimeWatermark$;
import org.jspecify.annotations.Nullable;

/**
 * Starts Spark's driver in this process. Its executors run here too unless the environment has a
 * {@code master}, and its metastore lies in the state folder unless settings name another.
 */
public final class EmbeddedSpark {
  private static final String AT_ONCE = "spark.lakespec.entitiesAtOnce";

  private EmbeddedSpark() {}

  /** Starts an engine with its own Spark session, which is stopped when the engine is closed. */
  public static Engine start(
      Path projectFolder, String localFolder, EngineSpec.OwnSession spec, boolean isLeased) {
    int atOnce = entitiesAtOnce(spec.settings());
    String master = spec.master();
    if (master != null) {
      Cluster.requireReachable(master);
    }
    if (SparkSession.getDefaultSession().isDefined()) {
      throw new LakeFailure(
          "this process already has a Spark session",
          "stop it first; an embedded lake needs a metastore of its own");
    }
    Path state = projectFolder.resolve(localFolder);
    prepareDerby(state);

    // Derby and Scala's reflection, which Spark's builder needs, each take half a second to start.
    try (ReadAhead reflection = ReadAhead.start(SparkSession::builder)) {
      MovedMetastore.follow(projectFolder, localFolder);
    }
    Map<String, String> settings = new HashMap<>(spec.settings());
    if (isLeased) {
      settings.putAll(LeasedLogStore.settingsBeside(settings));
    }
    SparkSession session = session(state, master, settings);
    return new SparkEngine(session, projectFolder, atOnce, session::stop);
  }

  private static int entitiesAtOnce(Map<String, String> settings) {
    String given =
        settings.getOrDefault(
            AT_ONCE, String.valueOf(Math.min(Runtime.getRuntime().availableProcessors(), 4)));
    if (!given.matches("[1-9][0-9]?")) {
      throw new LakeFailure(
          "`conf." + AT_ONCE + "` is `" + given + "`", "give a number from 1 to 99");
    }
    return Integer.parseInt(given);
  }

  private static void prepareDerby(Path state) {
    if (state.toString().contains(";")) {
      throw new LakeFailure(
          "Derby cannot keep a metastore under " + state,
          "move the project to a folder with no `;` in its path");
    }
    System.setProperty("derby.stream.error.file", state.resolve("derby.log").toString());
  }

  public static SparkSession session(
      Path state, @Nullable String master, Map<String, String> settings) {
    prepareDerby(state);

    SparkSession.Builder builder =
        SparkSession.builder()
            .appName("lakespec")
            .enableHiveSupport()
            .config("spark.ui.enabled", false)
            .config("spark.ui.showConsoleProgress", false)
            // Even without its UI, Spark remembers a thousand of each, which a continuous run would
            // fill its memory with.
            .config("spark.sql.ui.retainedExecutions", 10)
            .config("spark.ui.retainedJobs", 20)
            .config("spark.ui.retainedStages", 20)
            .config("spark.sql.streaming.ui.retainedQueries", 10)
            .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
            .config(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            .config("spark.sql.warehouse.dir", state.resolve("warehouse").toString())
            .config(
                "spark.hadoop.javax.jdo.option.ConnectionURL",
                "jdbc:derby:" + state.resolve("metastore") + ";create=true")
            // Every Delta commit runs the same generated code. That code is compiled again and
            // again if the cache is small, or if each stream's session has its own class loader.
            .config("spark.sql.codegen.cache.maxEntries", 2000)
            .config("spark.sql.artifact.isolation.enabled", false)
            // With a list of files in its checksum, a table's first commit would cost several
            // queries.
            .config("spark.databricks.delta.allFilesInCrc.enabled", false)
            // Spark describes each query's plan for a UI that is not there.
            .config("spark.sql.ui.explainMode", "simple")
            // Each of Delta's many calls of the DataFrame API would note its stack, for messages
            // that Lakespec does not show.
            .config("spark.sql.dataFrameQueryContext.enabled", false)
            // S3A's newer stream remembers a file's ETag, and fails on a file that was just written
            // again.
            .config("spark.hadoop.fs.s3a.input.stream.type", "classic");
    SessionLoader.SETTINGS.forEach(builder::config);
    if (master == null) {
      String cores = String.valueOf(Runtime.getRuntime().availableProcessors());
      builder
          .master("local[*]")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.driver.bindAddress", "127.0.0.1")
          // By default an executor exits the JVM when a task runs out of stack or heap. Here that
          // JVM is the Lakespec process itself.
          .config("spark.executor.killOnFatalError.depth", 0)
          // Spark's defaults are sized for clusters, and make a small lake wait on empty tasks.
          .config("spark.sql.shuffle.partitions", cores)
          .config("spark.sql.sources.parallelPartitionDiscovery.parallelism", cores)
          .config("spark.databricks.delta.snapshotPartitions", 1);
      LocalDisk.SETTINGS.forEach(builder::config);
    }
    settings.forEach(builder::config);
    if (master != null) {
      builder
          .master(master)
          .config(
              "spark.jars",
              String.join(
                  ",",
                  Lists.concat(
                      SparkErrors.guard(() -> Cluster.jars(state)),
                      Stream.ofNullable(settings.get("spark.jars")).toList())));
    }
    // A session with Hive support lacks the analyzer rule for WATERMARK that Spark's other sessions
    // have, so add that rule.
    builder.withExtensions(
        extensions -> {
          extensions.injectResolutionRule(session -> ResolveEventTimeWatermark$.MODULE$);
          return scala.runtime.BoxedUnit.UNIT;
        });
    return SparkErrors.guard(builder::getOrCreate);
  }

  private static final class WithoutSecrets extends AbstractStringLayout {
    private final PatternLayout lines =
        PatternLayout.newBuilder().withPattern("%d{ISO8601} %p %c{1}: %m%n%ex").build();

    WithoutSecrets() {
      super(UTF_8);
    }

    @Override
    public String toSerializable(LogEvent event) {
      return Secrets.hiddenIn(lines.toSerializable(event));
    }
  }

  /** Sends this process's log to {@code spark.log} in a folder, overwriting any earlier log. */
  public static void logTo(Path folder) {
    LoggerContext context = LoggerContext.getContext(false);
    FileAppender file =
        FileAppender.newBuilder()
            .setName("lakespec")
            .withFileName(folder.resolve("spark.log").toString())
            .withAppend(false)
            .setLayout(new WithoutSecrets())
            .build();
    file.start();
    context.getConfiguration().getRootLogger().addAppender(file, Level.INFO, null);
    context.getConfiguration().getRootLogger().setLevel(Level.WARN);
    context.updateLoggers();
  }
}
