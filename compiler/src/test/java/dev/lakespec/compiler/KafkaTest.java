package dev.lakespec.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.DiagnosticPrinter;
import dev.lakespec.program.stored.JobReader;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaTest {
  private static final String LAKE =
      """
      LAYER files FILES; LAYER r;
      CONNECTION bus KAFKA (bootstrap.servers = 'h:9092', sasl.jaas.config = SECRET 'kafka/jaas');
      ENTITY files.t (id INT, mail STRING SENSITIVE) FROM bus TOPIC ('a', 'b') FORMAT json;
      ENTITY r.t AS SELECT *, _metadata.offset FROM STREAM files.t;
      EXTERNAL other.t (id INT NOT NULL, note STRING);
      """;
  private static final String AVRO =
      "{\"type\": \"record\", \"name\": \"r\", \"fields\": [{\"name\": \"id\", \"type\": \"int\"}]}";

  private static Compilation check(String spec) {
    return Specs.check(
        Map.of(
            "lake.lake",
            (LAKE + spec).getBytes(UTF_8),
            "s/r.avsc",
            ("\uFEFF" + AVRO + "\r\n").getBytes(UTF_8),
            "bad.avsc",
            "{".getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      CONNECTION c KAFKA (client.id = 'x')                                             | names no broker
      CONNECTION c KAFKA (bootstrap.servers = 'h:1', group.id = 'g')                   | cannot be set
      CONNECTION c KAFKA (bootstrap.servers = 'h:1', kafka.client.id = 'x')            | is not how Kafka names a setting
      CONNECTION c KAFKA (bootstrap.servers = 'h'); SINK s TO c TOPIC 't' AS SELECT 'v' AS value FROM STREAM r.t | this cannot be `h`
      ENTITY files.u (id INT) FROM buss TOPIC 'a' FORMAT json                          | there is no connection `buss`
      ENTITY files.u (id INT) FROM bus TOPIC 'a,b' FORMAT json                         | this cannot be `a,b`
      ENTITY files.u (id INT) FROM bus TOPIC '{env}' FORMAT json                       | `{env}` has no value
      ENTITY files.u (id INT) FROM bus TOPIC PATTERN '(' FORMAT json                   | this cannot be `(`
      ENTITY files.u (id INT) FROM bus TOPIC 'a' FORMAT csv                            | a format of records
      ENTITY files.u (id INT) FROM bus TOPIC 'a' FORMAT json LOCATION 'x'              | a topic takes no `LOCATION`
      ENTITY files.u (id INT) FROM bus TOPIC 'a' FORMAT json OPTIONS (multiLine = true) | has no option `multiLine` in a topic
      ENTITY files.u (id INT) FORMAT avro OPTIONS (schemaId = 1) LOCATION 'x'          | has no option `schemaId`
      ENTITY files.u (id INT) FROM bus TOPIC 'a' FORMAT avro                           | only with its writer's schema
      ENTITY files.u (id INT) FROM bus TOPIC 'a' FORMAT avro OPTIONS (schemaFile = 'r.avsc') | has no schema `r.avsc`
      ENTITY files.u (id INT) FROM bus TOPIC 'a' FORMAT avro OPTIONS (schemaFile = 'bad.avsc') | not a usable Avro schema
      ENTITY files.u (id INT, x INT) FROM bus TOPIC 'a' FORMAT avro OPTIONS (schemaFile = 's/r.avsc') | has no field `x`
      ENTITY files.u LOCATION 'x' COPY FROM files.t                                    | is not a file set
      ENTITY r.u (id INT) FROM bus TOPIC 'a'                                           | a table takes no `FROM ... TOPIC`
      ENTITY r.u AS SELECT * FROM files.t                                              | read only as a stream
      ENTITY r.u AS SELECT _metadata.file_path FROM STREAM files.t                     | file_path
      ENTITY r.u AS SELECT * FROM STREAM files.t WITH (maxFilesPerTrigger = 1)         | a read of a topic takes no
      ENTITY r.u AS SELECT * FROM STREAM files.t WITH (startingOffsets = '5')          | cannot be `5`
      ENTITY r.u AS SELECT * FROM STREAM r.t WITH (maxOffsetsPerTrigger = 5)           | an option of a read
      ENTITY r.u CONFIDENTIALITY general AS SELECT _metadata.key FROM STREAM files.t   | sensitive values reach
      ENTITY r.u CONFIDENTIALITY general AS SELECT _metadata AS m FROM STREAM files.t  | sensitive values reach
      SINK s TO bus TOPIC 'c' AS SELECT mail AS value FROM STREAM r.t                  | sensitive values reach the general `sink.s`
      SINK s TO bus TOPIC 'c' AS SELECT 'v' AS value FROM r.t                          | must read a stream
      SINK s TO bus TOPIC 'c' AS SELECT id AS value FROM STREAM r.t                    | a record needs STRING or BINARY
      SINK s TO bus TOPIC 'c' AS SELECT 'v' AS value, id FROM STREAM r.t               | no place for `id`
      SINK s TO bus TOPIC 'b' AS SELECT 'v' AS value FROM STREAM r.t                   | go round for ever
      SINK s TO r.t AS SELECT id FROM STREAM r.t                                       | no EXTERNAL table `r.t`
      SINK s TO other.t AS SELECT 'n' AS note FROM STREAM r.t                          | which is NOT NULL
      SINK s TO other.t AS SELECT offset AS id FROM STREAM r.t                         | is BIGINT here
      SINK s TO other.t AS SELECT id FROM STREAM other.t                               | go round for ever
      SINK s TO other.t CONFIDENTIALITY sensitive AS SELECT id, mail AS note FROM STREAM r.t | which does not say so
      SINK s TO other.t AS SELECT id FROM STREAM r.t; VIEW r.v AS TABLE sink.s         | is a sink, which holds no rows
      SINK s TO other.t AS SELECT id FROM STREAM r.t; FLOW f INTO sink.s AS SELECT id FROM STREAM r.t | a sink takes no flow
      SINK s TO other.t AS SELECT id FROM STREAM r.t; LAYER sink                       | has a layer of that name
      TEST t GIVEN files.t FILE 'x.json' EXPECT r.t NO ROWS                            | can only give rows to the topic
      """)
  void refuses(String spec, String message) {
    assertThat(check(spec + ";").diagnostics())
        .singleElement()
        .extracting(Diagnostic::message)
        .asString()
        .contains(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sasl.jaas.config = 'x required hunter2;', ssl.key.password = hunter2, group.id = 'g'",
        "ssl.keystore.key = 'hunter2'",
        "custom = 'password=hunter2'",
        "ssl.key.password = SECRET 'hunter2'"
      })
  void aSecretInASpecIsRefusedAndNotPrinted(String settings) {
    Compilation project =
        check("CONNECTION c KAFKA (bootstrap.servers = 'h:1', " + settings + ");");
    assertThat(new DiagnosticPrinter(false).print(project.diagnostics()))
        .contains("LS0212", "'***'")
        .doesNotContain("hunter2");
  }

  @Test
  void theRunnerGetsTheSameJobAndItsSecretsFromTheBundle() {
    Compilation project =
        check(
            """
        LAKE l; ENVIRONMENT job (target = 'databricks', catalog = 'c', state = '/Volumes/c/s/v', trigger = 'continuous', var.x = 'it''s');
        CONNECTION other KAFKA (bootstrap.servers = 'a:1, b:2', client.id = '{x}\\n$\\u007Bx}');
        ENTITY files.u (id INT) FROM other TOPIC PATTERN 'e-\\\\d{2}' FORMAT avro OPTIONS (schemaFile = 's/r.avsc', schemaId = 7);
        ENTITY r.u AS SELECT * FROM STREAM files.u WITH (startingTimestamp = '2025-01-31');
        SINK s TO bus TOPIC 'c' AS SELECT string(id) AS value FROM STREAM files.u;
        SINK d TO other.t AS SELECT id FROM STREAM r.t;""");
    assertThat(project.problems()).isEmpty();
    Map<String, String> files = project.files();
    assertThat(JobReader.read("job", path -> files.get("job/" + path)).job().flows())
        .isEqualTo(project.deployment("job").orElseThrow().generatedJob().flows());
    assertThat(files.get("job/manifest.json"))
        .contains("\"format\": 3", "\"kind\": \"topic\"", "\"kind\": \"sink\"");
    assertThat(files.get("job/databricks.yml"))
        .contains(
            "LAKESPEC_SECRET_KAFKA_JAAS: \"{{secrets/kafka/jaas}}\"",
            "continuous:",
            "\"--continuous\"",
            "upkeep:");
  }

  @Test
  void aPlanWarnsOfASinkThatWouldSendRowsAgain() {
    String sink = "SINK s TO bus TOPIC 'c' AS SELECT string(id) AS value FROM STREAM r.t;";
    Deployment before = Specs.deployed(LAKE + sink);
    assertThat(before.reviewFrom(Specs.deployed(LAKE)).ruleChanges())
        .singleElement()
        .asString()
        .contains("a new sink");
    assertThat(
            Specs.deployed(LAKE.replace("('a', 'b')", "'a'") + sink)
                .reviewFrom(before)
                .plan()
                .notes())
        .singleElement()
        .asString()
        .contains("sink.s", "sends all rows to bus TOPIC 'c' again");
    assertThat(
            Specs.deployed(
                    LAKE.replace("files.t;", "files.t WITH (startingOffsets = 'latest');")
                            .replace("h:9092", "i:9092")
                        + sink)
                .reviewFrom(before)
                .plan()
                .steps())
        .isEmpty();
  }

  @Test
  void noDiagnosticPrintsASecretThatStandsOnItsLine() throws Exception {
    String spec =
        "CONNECTION bus KAFKA (bootstrap.servers = 'h:1', ssl.key.password = 'hunter2' foo);";
    assertThat(
            new DiagnosticPrinter(false)
                .print(Workspace.inMemory().put("a.lake", spec).compile().diagnostics()))
        .contains("ssl.key.password = '*******' foo")
        .doesNotContain("hunter2");
  }
}
