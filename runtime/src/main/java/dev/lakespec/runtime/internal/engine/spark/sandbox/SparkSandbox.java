package dev.lakespec.runtime.internal.engine.spark.sandbox;

import dev.lakespec.program.testing.TestCase;
import dev.lakespec.program.testing.TestResult;
import dev.lakespec.program.testing.TestSuite;
import dev.lakespec.runtime.internal.engine.spark.LocalDisk;
import dev.lakespec.runtime.internal.engine.spark.session.SparkErrors;
import dev.lakespec.runtime.internal.engine.spark.stream.SessionLoader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.classic.SparkSession;

/** Starts a Spark without a metastore or Delta, and runs tests on it, one on each core. */
public final class SparkSandbox implements AutoCloseable {
  /**
   * On a few rows, generating code, adapting a plan and splitting the work cost more than they
   * save.
   */
  private static final Map<String, String> FOR_FEW_ROWS =
      Map.of(
          "spark.sql.codegen.wholeStage", "false",
          "spark.sql.codegen.factoryMode", "NO_CODEGEN",
          "spark.sql.adaptive.enabled", "false",
          "spark.sql.shuffle.partitions", "1",
          "spark.sql.leafNodeDefaultParallelism", "1",
          "spark.sql.constraintPropagation.enabled", "false",
          "spark.sql.subexpressionElimination.enabled", "false",
          "spark.sql.maxPlanStringLength", "0");

  /**
   * Generated code puts off a cast until a join has matched, so a query that fails on a row without
   * it may pass in a run. The optimizer must not evaluate the query on the given rows either.
   */
  private static final Map<String, String> AS_IN_A_RUN =
      Map.of(
          "spark.sql.codegen.wholeStage", "true",
          "spark.sql.codegen.factoryMode", "FALLBACK",
          "spark.sql.optimizer.excludedRules",
              "org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation");

  private final String projectFolder;
  private final Path scratch;
  private final boolean ownsSpark = SparkSession.getDefaultSession().isEmpty();
  private final SparkSession root;
  private final ExecutorService threads =
      Executors.newFixedThreadPool(
          Runtime.getRuntime().availableProcessors(),
          work -> new Thread(null, work, "lakespec-test", 64L << 20));
  private final Map<Map<String, String>, Queue<SandboxSession>> idle = new ConcurrentHashMap<>();

  public SparkSandbox(Path projectFolder) throws IOException {
    this.projectFolder = projectFolder.toAbsolutePath().normalize().toString();
    this.scratch = Files.createTempDirectory("lakespec-test");
    SparkSession.Builder builder =
        SparkSession.builder()
            .appName("lakespec")
            .master("local[*]")
            .config("spark.ui.enabled", false)
            .config("spark.ui.showConsoleProgress", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.executor.killOnFatalError.depth", 0)
            .config("spark.sql.artifact.isolation.enabled", false)
            .config("spark.sql.warehouse.dir", scratch.resolve("warehouse").toString());
    LocalDisk.SETTINGS.forEach(builder::config);
    this.root =
        ownsSpark
            ? SparkErrors.guard(builder::getOrCreate)
            : SparkSession.getDefaultSession().get();
  }

  /** Gives {@code done} each result, in the order of the tests. */
  public void run(TestSuite suite, Consumer<TestResult> done) {
    suite.tests().stream()
        .map(test -> CompletableFuture.supplyAsync(() -> run(test, suite.settings()), threads))
        .toList()
        .forEach(result -> done.accept(result.join()));
  }

  /** A test that ends in an error is run again with generated code, and that result counts. */
  private TestResult run(TestCase test, Map<String, String> settings) {
    TestResult quick = runOnce(test, settings);
    if (quick.problems().stream().noneMatch(TestResult.Failure.class::isInstance)) {
      return quick;
    }
    Map<String, String> exact = new HashMap<>(AS_IN_A_RUN);
    exact.putAll(settings);
    return runOnce(test, exact);
  }

  private TestResult runOnce(TestCase test, Map<String, String> settings) {
    Queue<SandboxSession> sessions =
        idle.computeIfAbsent(settings, any -> new ConcurrentLinkedQueue<>());
    SandboxSession session =
        Optional.ofNullable(sessions.poll()).orElseGet(() -> newSession(settings));
    try {
      SparkSession.setActiveSession(session.spark());
      return new TestRun(test, session, scratch.resolve(UUID.randomUUID().toString())).run();
    } finally {
      sessions.add(session);
    }
  }

  private SandboxSession newSession(Map<String, String> settings) {
    SparkSession spark = root.newSession();
    SparkSession.setActiveSession(spark);
    Stream.of(SessionLoader.SETTINGS, FOR_FEW_ROWS, settings)
        .forEach(each -> each.forEach(spark.conf()::set));
    spark.conf().set("spark.sql.catalog." + SandboxSession.CATALOG, SandboxCatalog.class.getName());
    spark.conf().set("spark.sql.defaultCatalog", SandboxSession.CATALOG);
    return new SandboxSession(spark, projectFolder);
  }

  @Override
  public void close() throws IOException {
    threads.shutdownNow();
    if (ownsSpark) {
      root.stop();
    }
    FileUtils.deleteDirectory(scratch.toFile());
  }
}
