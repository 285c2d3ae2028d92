package dev.lakespec.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.lakespec.compiler.diagnostic.DiagnosticPrinter;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Asset Bundle of an environment on Databricks. */
class BundleTest {
  private static final String LAKE =
      """
      LAYER f FILES; LAYER r GRANT SELECT TO 'all';
      ENTITY f.a (id INT) FORMAT csv LOCATION 's3://in/drop/a1';
      ENTITY f.b (id INT) FORMAT csv LOCATION 's3://in/drop/a2';
      ENTITY r.plain (id INT PRIMARY KEY);
      EXTERNAL other.crm.people (id INT);
      ENTITY r.all AS SELECT * FROM f.a UNION SELECT * FROM f.b UNION SELECT * FROM r.plain UNION SELECT * FROM other.crm.people;
      """;

  private static String spec(String keys, String more) {
    return "LAKE l; ENVIRONMENT prod ("
        + (keys.startsWith("target") ? keys : "target = 'dlt', catalog = 'main', " + keys)
        + ");\n"
        + LAKE
        + Objects.toString(more, "");
  }

  private static JsonNode bundle(String keys, String more) throws IOException {
    return new YAMLMapper()
        .readTree(Specs.valid(spec(keys, more)).files().get("prod/databricks.yml"));
  }

  @Test
  void aPipelineNeedsNoClusterJarOrVariable() throws IOException {
    JsonNode bundle = bundle("", "");
    assertThat(bundle.toString())
        .doesNotContain("cluster", "jar", "variables", "${var.", "current_user");
    assertThat(
            bundle
                .at("/resources/jobs/load/tasks")
                .valueStream()
                .map(task -> task.get("task_key").asText()))
        .containsExactly("ddl", "update", "grants", "assertions", "wants_maintain", "maintain");
    assertThat(Specs.valid(spec("", "")).files())
        .containsKeys("prod/job.py", "prod/grants.sql", "prod/maintain.sql");
  }

  @Test
  void onlyCopyingFilesNeedsTheRunner() throws IOException {
    JsonNode job =
        bundle(
                "state = '/Volumes/c/s/state', workers = 5",
                "ENTITY f.c COPY FROM f.a LOCATION '/Volumes/c/s/copies'")
            .at("/resources/jobs/load");
    assertThat(
            job.get("tasks")
                .valueStream()
                .filter(task -> task.has("spark_jar_task"))
                .map(task -> task.get("task_key").asText()))
        .containsExactly("load");
    assertThat(job.at("/job_clusters/0/new_cluster/num_workers").asInt()).isEqualTo(5);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      schedule = ' 0 30  6 ? * MON-FRI' | /resources/jobs/load/schedule | {"quartz_cron_expression":"0 30 6 ? * MON-FRI","timezone_id":"UTC"}
      trigger = 'file_arrival' | /resources/jobs/load/trigger | {"file_arrival":{"url":"s3://in/drop/"}}
      trigger = 'table_update' | /resources/jobs/load/trigger/table_update/table_names | ["main.r.plain","other.crm.people"]
      notify = 'a@example.com , b@example.com' | /resources/jobs/load/email_notifications | {"on_failure":["a@example.com","b@example.com"]}
      run_as = 'etl@example.com' | /targets/prod/run_as | {"user_name":"etl@example.com"}
      run_as = '6e4f1c2a-0b1d-4c3e-9f5a-7d8e9f0a1b2c' | /targets/prod/run_as | {"service_principal_name":"6e4f1c2a-0b1d-4c3e-9f5a-7d8e9f0a1b2c"}
      root_path = '/Workspace/Users/etl@example.com/.bundle/l/prod' | /targets/prod/workspace/root_path | "/Workspace/Users/etl@example.com/.bundle/l/prod"
      conf.a = '${b}' | /bundle/databricks_cli_version | ">= 1.16.0"
      """)
  void eachKeyReachesTheBundle(String key, String pointer, String json) throws IOException {
    assertThat(bundle(key, "").at(pointer)).hasToString(json);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      schedule = '30 6 * * *' | | it has 5 fields, not 6 or 7
      schedule = '0 30 6 * * MON' | | no Quartz cron expression
      schedule = '0 0 24 * * ?' | | no Quartz cron expression
      schedule = '0 0 0 30 2 ?' | | no day matches it
      schedule = '0 0 0 * * ?', trigger = 'file_arrival' | | not both
      trigger = 'file_arival' | | did you mean `file_arrival`?
      trigger = 'file_arrival' | ENTITY f.c (id INT) FORMAT csv LOCATION 's3://in2/c'; ENTITY r.c AS SELECT * FROM f.c | no common bucket
      trigger = 'file_arrival', root = 's3://in/drop/lake' | | where the job itself writes
      target = 'dlt', trigger = 'table_update' | | needs the catalog, schema and name of r.plain
      notify = 'the team' | | email addresses
      run_as = 'etl' | | application ID
      workers = 0 | | a whole number
      workers = 3 | | ignores `workers`
      root_path = 'lake' | | a folder of the workspace
      target = 'spark', schedule = '0 0 0 * * ?' | | the target `spark` has none
      root = '/Volumes/c/s/v' | LAYER p PATH '{entity}'; ENTITY p.t (id INT) | a table would lie in a volume
      state = 'here' | | only a file set that is read may lie inside the project folder
      state = '/Volumes/c/s/v' | ENTITY f.c COPY FROM f.a LOCATION 'copies' | only a file set that is read
      state = '/Volumes/c/s/v' | ENTITY f.c (id INT) FORMAT csv LOCATION '../shared_seeds' | only a file set that is read
      """)
  void whatWouldNotDeployIsReported(String keys, String more, String message) {
    assertThat(new DiagnosticPrinter(false).print(Specs.check(spec(keys, more)).diagnostics()))
        .contains(message);
  }

  @Test
  void aSeedIsUploadedAndReadFromTheWorkspace() throws IOException {
    String seed =
        "ENTITY f.c (id INT) FORMAT csv LOCATION 'seeds/c'; ENTITY r.c AS SELECT * FROM f.c";
    JsonNode bundle = bundle("", seed);
    assertThat(bundle.at("/sync/paths")).hasToString("[\".\",\"../../a.lake\",\"../../seeds/c\"]");
    assertThat(bundle.at("/resources/pipelines/lake/configuration/lakespec.project").asText())
        .isEqualTo("file:${workspace.file_path}");
    assertThat(Specs.valid(spec("", seed)).files().get("prod/dlt/r/c.sql"))
        .contains("'${lakespec.project}/seeds/c'");
  }

  @Test
  void checkpointsMayLieInAVolumeAndTheRunLogNeverDoes() {
    String stream = "ENTITY r.s AS SELECT * FROM STREAM f.a";
    Map<String, String> apart =
        Specs.valid(
                spec("target = 'databricks', root = 's3://lake', state = '/Volumes/c/s/v'", stream))
            .files();
    assertThat(apart.get("prod/load/r/s.sql"))
        .contains("'/Volumes/c/s/v/_lakespec/l/prod/checkpoints/r/s'");
    assertThat(apart.get("prod/runs.sql")).contains("LOCATION 's3://lake/_lakespec/runs'");
    assertThat(
            Specs.valid(spec("target = 'databricks', root = '/Volumes/c/s/v'", stream))
                .files()
                .get("prod/runs.sql"))
        .doesNotContain("LOCATION");
  }
}
