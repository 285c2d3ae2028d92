package dev.lakespec.compiler.internal.target.databricks;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.lakespec.compiler.internal.objects.CatalogBuilder;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.stored.GeneratedFile;
import dev.lakespec.program.text.Json;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The Asset Bundle of an environment on Databricks: its pipeline, if it has one, and the job that
 * runs everything in order.
 */
final class Bundle {

  private static final YAMLMapper YAML =
      YAMLMapper.builder()
          .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
          .disable(YAMLGenerator.Feature.SPLIT_LINES)
          .enable(YAMLGenerator.Feature.INDENT_ARRAYS_WITH_INDICATOR)
          .build();

  private final Environment environment;
  private final String name;
  private final ObjectNode document = Json.object();
  private final ObjectNode variables;
  private final ObjectNode resources;
  private final ArrayNode tasks = document.arrayNode();

  private Bundle(Placement placement) {
    this.environment = placement.environment();
    String lake = placement.lake();
    this.name = lake + "_" + environment.name();
    document.putObject("bundle").put("name", lake);
    this.variables = document.putObject("variables");
    document.putObject("targets").putObject(environment.name()).put("default", true);
    this.resources = document.putObject("resources");
  }

  /** {@code files} are the paths of the other generated files. */
  static String of(Placement placement, Job job, Set<String> files) {
    Bundle bundle = new Bundle(placement);
    bundle.runner("ddl");
    if (job.flows().stream().anyMatch(Flow::isRun)) {
      bundle.runner("load");
    }
    if (files.stream().anyMatch(path -> path.startsWith("dlt/"))) {
      bundle.pipeline(placement);
    }
    if (files.contains(GeneratedFile.GRANTS)) {
      bundle
          .task("grants")
          .putObject("sql_task")
          .put(
              "warehouse_id",
              bundle.variable(
                  "warehouse_id", "The SQL warehouse that runs the grants and tags", null))
          .putObject("file")
          .put("path", GeneratedFile.GRANTS);
    }
    if (!job.assertions().isEmpty()
        || job.flows().stream().anyMatch(flow -> !flow.keys().isEmpty())) {
      bundle.runner("assertions");
    }
    bundle.job();
    try {
      return YAML.writeValueAsString(bundle.document);
    } catch (JsonProcessingException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  private void pipeline(Placement placement) {
    ObjectNode pipeline =
        resources
            .putObject("pipelines")
            .putObject("lake")
            .put("name", name)
            .put(
                "catalog",
                environment.catalog() != null
                    ? environment.catalog()
                    : variable("catalog", "The workspace's default catalog", null))
            .put(
                "schema",
                placement.schemaOf(new CatalogBuilder(placement).layers().get(0).name()).last())
            .put("serverless", true);
    putSettings(pipeline.putObject("configuration"));
    pipeline.putArray("libraries").addObject().putObject("glob").put("include", "dlt/**");
    task("update").putObject("pipeline_task").put("pipeline_id", "${resources.pipelines.lake.id}");
  }

  private void job() {
    ObjectNode job =
        resources
            .putObject("jobs")
            .putObject("load")
            .put("name", name)
            .put("max_concurrent_runs", 1);
    ObjectNode cluster =
        job.putArray("job_clusters")
            .addObject()
            .put("job_cluster_key", "runner")
            .putObject("new_cluster")
            .put(
                "spark_version",
                variable(
                    "spark_version", "A Databricks Runtime with Spark 4.1", "18.0.x-scala2.13"))
            .put(
                "node_type_id",
                variable("node_type_id", "The machine type of the job's cluster", null))
            .put("data_security_mode", "SINGLE_USER");
    cluster.putObject("autoscale").put("min_workers", 1).put("max_workers", 4);
    putSettings(cluster.putObject("spark_conf"));
    job.set("tasks", tasks);
  }

  private void putSettings(ObjectNode settings) {
    settings.put("spark.sql.session.timeZone", "UTC").put("spark.sql.ansi.enabled", "true");
    environment.settings().forEach((key, value) -> settings.put(text(key), text(value)));
  }

  private void runner(String step) {
    ObjectNode task = task(step).put("job_cluster_key", "runner");
    task.putObject("spark_jar_task")
        .put("main_class_name", "dev.lakespec.runner.Main")
        .putArray("parameters")
        .add(step)
        .add("${workspace.file_path}");
    task.putArray("libraries")
        .addObject()
        .put(
            "jar",
            variable("runner_jar", "Where lakespec-runner.jar lies, such as in a volume", null));
  }

  /** Adds a task that depends on the task added before it. */
  private ObjectNode task(String key) {
    ObjectNode task = Json.object().put("task_key", key);
    if (!tasks.isEmpty()) {
      task.putArray("depends_on")
          .addObject()
          .set("task_key", tasks.get(tasks.size() - 1).get("task_key"));
    }
    tasks.add(task);
    return task;
  }

  /** Declares a variable, and returns the reference to it. */
  private String variable(String key, String description, @Nullable String fallback) {
    ObjectNode variable = variables.putObject(key).put("description", description);
    if (fallback != null) {
      variable.put("default", fallback);
    }
    return "${var." + key + "}";
  }

  /**
   * Escapes a user's text, so that the bundle substitutes no variable in it. The YAML writer does
   * the quoting.
   */
  private static String text(String value) {
    return value.replace("${", "$${");
  }
}
