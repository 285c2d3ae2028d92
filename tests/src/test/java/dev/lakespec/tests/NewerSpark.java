package dev.lakespec.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lakespec.program.text.Lists;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.pipelines.graph.AllTables$;
import org.apache.spark.sql.pipelines.graph.GraphRegistrationContext;
import org.apache.spark.sql.pipelines.graph.NoTables$;
import org.apache.spark.sql.pipelines.graph.PipelineUpdateContextImpl;
import org.apache.spark.sql.pipelines.graph.SqlGraphRegistrationContext;

/**
 * Spark 4.3 with Delta, in a process of its own. It reads one request from each line of its input,
 * and answers on a line of its output. This class is compiled against Spark 4.1, so it uses only
 * what both versions have.
 */
final class NewerSpark implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String ANSWER = "answer: ";

  private final Process process;
  private final Path log;
  private final BufferedReader answers;

  NewerSpark(Path folder) throws Exception {
    String classes =
        Path.of(NewerSpark.class.getProtectionDomain().getCodeSource().getLocation().toURI())
            .toString();
    List<String> arguments =
        Lists.concat(SharedSpark.optionsForFewRows(), List.of("-Xmx2g", Server.class.getName()));
    this.log = folder.resolve("newer-spark.log");
    this.process =
        new ProcessBuilder(
                Processes.java(
                    classes + File.pathSeparator + Installed.jars("spark-4.3"), arguments))
            .directory(folder.toFile())
            .redirectError(log.toFile())
            .start();
    this.answers = process.inputReader(UTF_8);
  }

  /** The rows of a statement, each as text. */
  List<String> rows(String sql) throws IOException {
    return ask(Map.of("sql", sql));
  }

  /**
   * Runs one update of the pipeline that these statements define. {@code storage} keeps its
   * checkpoints.
   */
  void update(String statements, Path storage) throws IOException {
    ask(Map.of("pipeline", statements, "storage", storage.toUri().toString()));
  }

  private List<String> ask(Map<String, String> request) throws IOException {
    process.getOutputStream().write((JSON.writeValueAsString(request) + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
    String line = answers.lines().filter(each -> each.startsWith(ANSWER)).findFirst().orElse(null);
    if (line == null) {
      throw new AssertionError(Files.readString(log));
    }
    JsonNode answer = JSON.readTree(line.substring(ANSWER.length()));
    if (answer.isTextual()) {
      throw new IllegalStateException(answer.asText());
    }
    return answer.valueStream().map(JsonNode::asText).toList();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().orTimeout(1, TimeUnit.MINUTES).join();
  }

  /** The other process. */
  static final class Server {
    private Server() {}

    public static void main(String[] arguments) throws IOException {
      ObjectMapper json = new ObjectMapper();
      SparkSession spark =
          SparkSession.builder()
              .master("local[2]")
              .config("spark.ui.enabled", false)
              .config("spark.driver.host", "127.0.0.1")
              .config("spark.driver.bindAddress", "127.0.0.1")
              .config("spark.log.level", "WARN")
              .config("spark.sql.session.timeZone", "UTC")
              .config("spark.sql.shuffle.partitions", 1)
              .config("spark.sql.artifact.isolation.enabled", false)
              .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
              .config("spark.sql.catalog.spark_catalog", AutoCdcCatalog.class.getName())
              .config("spark.sql.sources.default", "delta")
              .config("spark.sql.pipelines.maxFlowRetryAttempts", 0)
              .getOrCreate();
      BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = requests.readLine(); line != null; line = requests.readLine()) {
        JsonNode request = json.readTree(line);
        Object answer;
        try {
          answer =
              request.has("sql")
                  ? spark.sql(request.get("sql").asText()).collectAsList().stream()
                      .map(Row::toString)
                      .toList()
                  : update(spark, request);
        } catch (Exception failure) {
          failure.printStackTrace();
          answer = failure.toString();
        }
        System.out.println(ANSWER + json.writeValueAsString(answer));
      }
    }

    private static Object update(SparkSession spark, JsonNode request) {
      GraphRegistrationContext graph =
          new GraphRegistrationContext(
              "spark_catalog", "default", scala.collection.immutable.Map$.MODULE$.empty());
      new SqlGraphRegistrationContext(graph)
          .processSqlFile(request.get("pipeline").asText(), "pipeline.sql", spark);
      List<String> errors = new CopyOnWriteArrayList<>();
      new PipelineUpdateContextImpl(
              graph.toDataflowGraph(),
              event -> {
                if (event.error().isDefined()) {
                  errors.add(event.messageWithError());
                }
                return scala.runtime.BoxedUnit.UNIT;
              },
              AllTables$.MODULE$,
              NoTables$.MODULE$,
              request.get("storage").asText())
          .pipelineExecution()
          .runPipeline();
      return errors.isEmpty() ? List.of() : String.join("\n", errors);
    }
  }
}
