package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakespec.cli.TestProject;
import dev.lakespec.cli.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the target {@code dlt} generates for topics and sinks, as far as open-source Spark can run
 * it.
 */
class PipelineKafkaIT {
  private static final String SPEC =
      """
      LAKE l; ENVIRONMENT prod (target = 'dlt', catalog = 'main'); LAYER files FILES; LAYER r;
      CONNECTION bus KAFKA (bootstrap.servers = 'h:1', client.id = '"\\\\', sasl.jaas.config = SECRET 'kafka/jaas');
      ENTITY files.json (id INT, s STRING) FROM bus TOPIC 'a' FORMAT json;
      ENTITY files.text (s STRING) FROM bus TOPIC 'a' FORMAT text;
      ENTITY files.avro (id BIGINT) FROM bus TOPIC 'a' FORMAT avro OPTIONS (schemaFile = 'r.avsc', schemaId = 7);
      ENTITY r.rescued AS SELECT *, _metadata.tombstone, _rescued_data IS NOT NULL AS rescued FROM STREAM files.json;
      ENTITY r.strict AS SELECT * FROM STREAM files.json;
      ENTITY r.text AS SELECT * FROM STREAM files.text;
      ENTITY r.avro AS SELECT * FROM STREAM files.avro;
      EXTERNAL other.t (id INT);
      SINK out TO bus TOPIC 'b' AS SELECT '\"""' || s AS value FROM STREAM r.strict;
      SINK copy TO other.t AS SELECT id FROM STREAM r.strict;
      """;

  @TempDir Path folder;

  private TestProject compiled() throws IOException {
    TestProject project =
        TestProject.offline(folder)
            .spec(SPEC)
            .write(
                "r.avsc",
                "{\"type\": \"record\", \"name\": \"r\", \"fields\": [{\"name\": \"id\", \"type\": \"int\"}]}");
    project.run("compile").ok();
    return project;
  }

  /** The rows of a dataset's query, with these values in place of {@code read_kafka}. */
  private static List<String> rows(TestProject project, String entity, String... values)
      throws IOException {
    String sql =
        Files.readString(project.folder.resolve("generated/prod/dlt/r/" + entity + ".sql"));
    assertThat(sql).contains("`kafka.sasl.jaas.config` => secret('kafka', 'jaas')");
    String records =
        "(SELECT binary(col) AS value, 'a' AS topic, 0 AS partition, 5L AS offset, now() AS timestamp, X'' AS key, array() AS headers FROM explode(array("
            + String.join(", ", values)
            + ")))";
    return SharedSpark.session()
        .sql(
            sql.substring(sql.indexOf("\nAS\n") + 4)
                .replaceFirst("(?s)STREAM read_kafka\\(.*?\\n *\\)", records))
        .collectAsList()
        .stream()
        .map(row -> row.mkString(","))
        .toList();
  }

  @Test
  void aTopicsSubqueryRescuesOrRefusesWhatDoesNotFit() throws IOException {
    TestProject project = compiled();
    assertThat(
            rows(
                project,
                "rescued",
                "'{\"id\": 1, \"s\": \"a\"}'",
                "NULL",
                "'{\"id\": 2, \"x\": 1}'",
                "'{\"ID\": 3}'",
                "'{\"id\": \"x\"}'",
                "'{'",
                "''"))
        .containsExactly(
            "1,a,false,false",
            "null,null,true,false",
            "2,null,false,true",
            "null,null,false,true",
            "null,null,false,true",
            "null,null,false,true",
            "null,null,false,true");
    assertThat(rows(project, "strict", "'{\"id\": 1}'", "NULL"))
        .containsExactly("1,null", "null,null");
    assertThatThrownBy(() -> rows(project, "strict", "'{\"x\": 1}'"))
        .hasMessageContaining("a, partition 0, offset 5 does not fit files.json");
    assertThat(rows(project, "text", "'日本'")).containsExactly("日本");
    assertThatThrownBy(() -> rows(project, "text", "X'FF'"))
        .hasMessageContaining("does not fit files.text");
    assertThat(rows(project, "avro", "X'000000000704'")).containsExactly("2");
    assertThatThrownBy(() -> rows(project, "avro", "X'000000000804'"))
        .hasMessageContaining("does not fit files.avro");
  }

  @Test
  void aSinksPythonRegistersItsSinkAndItsFlowWithPySpark() throws Exception {
    String driver =
        """
        import glob, runpy, sys, types
        sys.path[:0] = glob.glob(sys.argv[1] + "/python/lib/*.zip")
        from pyspark.pipelines.graph_element_registry import GraphElementRegistry, graph_element_registration_context
        from pyspark.sql import SparkSession
        class Printing(GraphElementRegistry):
            def register_output(self, sink): print(sink.name, sink.format, sink.options)
            def register_flow(self, flow): print(flow.target, "gets", flow.func())
            def register_sql(self, text, path): raise AssertionError(text)
        SparkSession.active = lambda: types.SimpleNamespace(sql=lambda text: text)
        dbutils = types.SimpleNamespace(secrets=types.SimpleNamespace(get=lambda scope, key: scope + ":" + key))
        with graph_element_registration_context(Printing()):
            for path in sorted(glob.glob("generated/prod/dlt/sink/*.py")):
                runpy.run_path(path, {"dbutils": dbutils})
        """;
    assertThat(
            Tools.run(
                    new ProcessBuilder("python3", "-B", "-c", driver, Installed.spark().toString())
                        .directory(compiled().folder.toFile()),
                    folder)
                .ok()
                .out()
                .lines())
        .containsExactly(
            "sink__copy delta {'tableName': 'other.t'}",
            "sink__copy gets SELECT id FROM STREAM main.r.strict",
            "sink__out kafka {'kafka.bootstrap.servers': 'h:1', 'kafka.client.id': '\"\\\\', 'kafka.sasl.jaas.config': 'kafka:jaas', 'topic': 'b'}",
            "sink__out gets SELECT '\"\"\"' || s AS value FROM STREAM main.r.strict");
  }
}
