package dev.lakespec.compiler.internal.target.databricks;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.lakespec.compiler.internal.objects.CatalogBuilder;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.environment.Capability;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.semantics.environment.JobSettings;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.stored.GeneratedFile;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.topics.Secret;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The Asset Bundle of an environment on Databricks: its pipeline, if it has one, and the job that
 * runs everything in order. The keys of these two resources must never change, or the next
 * deployment would delete the pipeline and its tables.
 */
final class Bundle {
  private static final YAMLMapper YAML =
      YAMLMapper.builder()
          .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
          .disable(YAMLGenerator.Feature.SPLIT_LINES)
          .enable(YAMLGenerator.Feature.INDENT_ARRAYS_WITH_INDICATOR)
          .build();

  /**
   * The first version of Databricks' CLI with {@code environment_version}, and with {@code run_as}
   * for a pipeline.
   */
  private static final String LEAST_CLI = ">= 0.268.0";

  /**
   * The CLI learnt the escape for a dollar and a brace in September 2026. This version is estimated
   * from its weekly releases.
   */
  private static final String LEAST_CLI_WITH_ESCAPE = ">= 1.16.0";

  /** The project folder, from the bundle's folder. */
  private static final String PROJECT = "../../";

  private final Placement placement;
  private final Environment environment;
  private final JobSettings settings;
  private final ObjectNode document = Json.object();
  private final ObjectNode variables = Json.object();
  private final ObjectNode resources = Json.object();
  private final Set<Secret> secrets = new LinkedHashSet<>();

  /** The tasks of the job that is being written. */
  private ArrayNode tasks = document.arrayNode();

  private boolean usesCluster;
  private boolean usesEscape;

  private Bundle(Placement placement) {
    this.placement = placement;
    this.environment = placement.environment();
    this.settings = environment.job();
  }

  /** {@code files} are the paths of the other generated files. */
  static String of(Placement placement, Job job, Set<String> files) {
    Bundle bundle = new Bundle(placement);
    bundle.addJobs(job, files);
    try {
      return YAML.writeValueAsString(bundle.document());
    } catch (JsonProcessingException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  private ObjectNode document() {
    ObjectNode bundle = document.putObject("bundle").put("name", placement.lake());
    String own = PROJECT + "bundle/" + environment.name() + "/*.";
    document.putArray("include").add(own + "yml").add(own + "yaml");
    addUploads(document.putObject("sync"));
    if (!variables.isEmpty()) {
      document.set("variables", variables);
    }
    ObjectNode target =
        document.putObject("targets").putObject(environment.name()).put("default", true);
    target
        .putObject("workspace")
        .put(
            "root_path",
            text(
                requireNonNullElse(
                    settings.rootPath(),
                    "/Workspace/lakespec/" + placement.lake() + "/" + environment.label())));
    if (settings.runAs() != null) {
      target
          .putObject("run_as")
          .put(
              settings.runAs().contains("@") ? "user_name" : "service_principal_name",
              settings.runAs());
    }
    bundle.put("databricks_cli_version", usesEscape ? LEAST_CLI_WITH_ESCAPE : LEAST_CLI);
    return document.set("resources", resources);
  }

  /**
   * The CLI uploads files below the innermost folder that holds all these paths. The spec that
   * declares the environment is among them, so that this is always the project folder, whatever the
   * user's own YAML adds.
   */
  private void addUploads(ObjectNode sync) {
    ArrayNode paths =
        sync.putArray("paths")
            .add(".")
            .add(text(PROJECT + requireNonNull(environment.span()).file().path()));
    seeds().forEach(seed -> paths.add(text(PROJECT + seed)));
    // Without this, the CLI would leave out the files that git ignores.
    seeds().forEach(seed -> sync.withArray("include").add(text(PROJECT + seed + "/**")));
  }

  /** The paths of the file sets inside the project folder. */
  private List<String> seeds() {
    return placement.model().entities().keySet().stream()
        .map(placement::locationOf)
        .filter(location -> location != null && location.startsWith(Quote.PROJECT_FOLDER))
        .map(Location::written)
        .sorted()
        .toList();
  }

  private void addJobs(Job job, Set<String> files) {
    job.flows().stream()
        .flatMap(flow -> flow.topics().stream())
        .forEach(topics -> secrets.addAll(topics.broker().secrets().values()));
    boolean isContinuous = settings.trigger() == JobSettings.Trigger.CONTINUOUS;
    boolean loads = job.flows().stream().anyMatch(Flow::isRun);
    boolean hasPipeline = files.stream().anyMatch(path -> path.startsWith("dlt/"));
    if (isContinuous && (loads || hasPipeline)) {
      // Databricks allows no dependency between the tasks of a continuous job, so the other steps
      // get a job of their own.
      if (loads) {
        runner("load").removeAll().add("ddl,load").add(uploadedFolder()).add("--continuous");
      }
      if (hasPipeline) {
        addPipeline();
      }
      tasks.forEach(task -> ((ObjectNode) task).remove("depends_on"));
      addJob("load", false).putObject("continuous").put("pause_status", "UNPAUSED");
      addTasks(job, files, false, false);
      addJob("upkeep", files.contains(GeneratedFile.MAINTAIN));
    } else {
      addTasks(job, files, loads, hasPipeline);
      addJob("load", files.contains(GeneratedFile.MAINTAIN));
    }
  }

  private void addTasks(Job job, Set<String> files, boolean loads, boolean updatesPipeline) {
    boolean serverless = files.contains(GeneratedFile.JOB_SCRIPT);
    Consumer<String> step = serverless ? this::script : this::runner;
    step.accept("ddl");
    if (loads) {
      runner("load");
    }
    if (updatesPipeline) {
      addPipeline();
    }
    if (files.contains(GeneratedFile.GRANTS) && serverless) {
      script("grants");
    } else if (files.contains(GeneratedFile.GRANTS)) {
      task("grants")
          .putObject("sql_task")
          .put(
              "warehouse_id",
              variable("warehouse_id", "The SQL warehouse that runs the grants and tags", null))
          .putObject("file")
          .put("path", GeneratedFile.GRANTS);
    }
    if (!job.assertions().isEmpty()
        || job.flows().stream().anyMatch(flow -> !flow.keys().isEmpty() || flow.isCheckedView())) {
      step.accept("assertions");
    }
    if (files.contains(GeneratedFile.MAINTAIN)) {
      task("wants_maintain")
          .putObject("condition_task")
          .put("op", "EQUAL_TO")
          .put("left", "{{job.parameters.maintain}}")
          .put("right", "true");
      step.accept("maintain");
    }
  }

  private void addPipeline() {
    ObjectNode pipeline =
        resources
            .putObject("pipelines")
            .putObject("lake")
            .put("name", name())
            .put("catalog", catalog())
            .put(
                "schema",
                new CatalogBuilder(placement)
                    .layers().stream()
                        .findFirst()
                        .map(layer -> placement.schemaOf(layer.name()).last())
                        .orElse("default"))
            .put("serverless", true);
    ObjectNode configuration = putSettings(pipeline.putObject("configuration"));
    if (!seeds().isEmpty()) {
      configuration.put(
          StringUtils.substringBetween(Quote.PROJECT_FOLDER, "{", "}"),
          "file:${workspace.file_path}");
    }
    pipeline.putArray("libraries").addObject().putObject("glob").put("include", "dlt/**");
    task("update").putObject("pipeline_task").put("pipeline_id", "${resources.pipelines.lake.id}");
  }

  private String catalog() {
    return environment.catalog() != null
        ? environment.catalog()
        : variable("catalog", "The workspace's default catalog", "workspace");
  }

  private String name() {
    return placement.lake() + "_" + environment.label().replaceAll("\\W", "_");
  }

  /** Adds a job that has the tasks which were added since the last job. */
  private ObjectNode addJob(String key, boolean maintains) {
    ObjectNode job =
        resources
            .withObjectProperty("jobs")
            .putObject(key)
            .put("name", key.equals("load") ? name() : name() + "_" + key)
            .put("max_concurrent_runs", 1);
    if (settings.schedule() != null) {
      job.putObject("schedule")
          .put("quartz_cron_expression", settings.schedule())
          .put("timezone_id", "UTC");
    } else if (settings.trigger() == JobSettings.Trigger.FILE_ARRIVAL) {
      job.putObject("trigger")
          .putObject("file_arrival")
          .put("url", text(new JobTrigger(placement).folder()));
    } else if (settings.trigger() == JobSettings.Trigger.TABLE_UPDATE) {
      ObjectNode update =
          job.putObject("trigger").putObject("table_update").put("condition", "ANY_UPDATED");
      new JobTrigger(placement).tables().forEach(update.putArray("table_names")::add);
    }
    settings
        .addresses()
        .forEach(
            address -> job.withObject("/email_notifications").withArray("on_failure").add(address));
    if (maintains) {
      job.putArray("parameters").addObject().put("name", "maintain").put("default", "false");
    }
    if (environment.can(Capability.PIPELINE)) {
      job.putArray("environments")
          .addObject()
          .put("environment_key", "serverless")
          .putObject("spec")
          .put("environment_version", "4");
    }
    if (usesCluster) {
      addCluster(
          job.putArray("job_clusters")
              .addObject()
              .put("job_cluster_key", "runner")
              .putObject("new_cluster"));
    }
    job.set("tasks", tasks);
    tasks = document.arrayNode();
    usesCluster = false;
    return job;
  }

  /** The cluster does not scale, because the workers hold a batch while it is written. */
  private void addCluster(ObjectNode cluster) {
    cluster
        .put(
            "spark_version",
            variable("spark_version", "A Databricks Runtime with Spark 4.1", "18.x-scala2.13"))
        .put(
            "node_type_id", variable("node_type_id", "The machine type of the job's cluster", null))
        .put("data_security_mode", "SINGLE_USER")
        .put("num_workers", requireNonNullElse(settings.workers(), 2));
    putSettings(cluster.putObject("spark_conf"));
    secrets.forEach(
        secret ->
            cluster
                .withObjectProperty("spark_env_vars")
                .put(secret.variable(), "{{secrets/" + secret + "}}"));
  }

  private ObjectNode putSettings(ObjectNode spark) {
    spark.put("spark.sql.session.timeZone", "UTC").put("spark.sql.ansi.enabled", "true");
    environment.settings().forEach((key, value) -> spark.put(text(key), text(value)));
    return spark;
  }

  private String uploadedFolder() {
    return "${workspace.file_path}/generated/" + environment.name();
  }

  /** Adds a task of the runner, and returns its parameters. */
  private ArrayNode runner(String step) {
    usesCluster = true;
    ObjectNode task = task(step).put("job_cluster_key", "runner");
    ArrayNode parameters =
        task.putObject("spark_jar_task")
            .put("main_class_name", "dev.lakespec.runner.Main")
            .putArray("parameters")
            .add(step)
            .add(uploadedFolder());
    task.putArray("libraries")
        .addObject()
        .put(
            "jar",
            variable("runner_jar", "Where lakespec-runner.jar lies, such as in a volume", null));
    return parameters;
  }

  private void script(String step) {
    task(step)
        .put("environment_key", "serverless")
        .putObject("spark_python_task")
        .put("python_file", GeneratedFile.JOB_SCRIPT)
        .putArray("parameters")
        .add(step)
        .add(uploadedFolder())
        .add(catalog());
  }

  /**
   * Adds a task that runs after the task added before it has succeeded or, if that is a condition,
   * has held.
   */
  private ObjectNode task(String key) {
    ObjectNode task = Json.object().put("task_key", key);
    if (!tasks.isEmpty()) {
      JsonNode last = tasks.get(tasks.size() - 1);
      ObjectNode dependency =
          task.putArray("depends_on").addObject().set("task_key", last.get("task_key"));
      if (last.has("condition_task")) {
        dependency.put("outcome", "true");
      }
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
  private String text(String value) {
    usesEscape |= value.contains("${");
    return value.replace("${", "$${");
  }
}
