package dev.lakespec.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.bench.LocalBroker;
import dev.lakespec.cli.Main;
import dev.lakespec.cli.TestProject;
import dev.lakespec.cli.terminal.Terminal;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.Engines;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.spark.sql.Encoders;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Topics, sinks and continuous runs, against a real broker. */
class KafkaIT {
  @TempDir static Path brokerFolder;
  private static LocalBroker broker;
  @TempDir Path folder;

  @BeforeAll
  static void startBroker() throws Exception {
    broker = new LocalBroker(brokerFolder, Installed.jars("kafka"));
  }

  @AfterAll
  static void stopBroker() {
    Optional.ofNullable(broker).ifPresent(LocalBroker::close);
  }

  private static void produce(String topic, int partition, byte[]... values) throws Exception {
    try (Producer<byte[], byte[]> producer = broker.producer()) {
      for (byte[] value : values) {
        producer
            .send(
                new ProducerRecord<>(
                    topic,
                    partition,
                    "k".getBytes(UTF_8),
                    value,
                    List.of(new RecordHeader("h", new byte[] {'v'}))))
            .get();
      }
    }
  }

  private static void produce(String topic, int partition, String... values) throws Exception {
    produce(
        topic,
        partition,
        Stream.of(values)
            .map(value -> value == null ? null : value.getBytes(UTF_8))
            .toArray(byte[][]::new));
  }

  private static void expire(String topic, long before) throws Exception {
    try (Admin admin = broker.admin()) {
      admin
          .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(before)))
          .all()
          .get();
    }
  }

  private static List<String> sent(String topic) {
    return SharedSpark.session()
        .read()
        .format("kafka")
        .option("kafka.bootstrap.servers", broker.address())
        .option("subscribe", topic)
        .load()
        .selectExpr("string(value)")
        .as(Encoders.STRING())
        .collectAsList();
  }

  private static String slow(int id, String visitor) {
    return "{\"id\": "
        + id
        + ", \"visitor\": \""
        + visitor
        + "\", \"url\": \"/\", \"millis\": 5000}";
  }

  private static List<String> idsIn(List<String> alerts) {
    return alerts.stream()
        .map(alert -> Json.read(alert).orElseThrow().path("id").asText())
        .distinct()
        .toList();
  }

  @Test
  @Slow("plays a long scenario")
  void eachRecordLandsOnceAndEachRowGoesOutAcrossCrashesAndAnErasure() throws Exception {
    broker.create(2, "clicks", "alerts");
    TestProject project =
        SharedSpark.project(folder)
            .copy("clicks")
            .write(
                "environments.lake",
                "ENVIRONMENT local (var.brokers = '" + broker.address() + "');")
            .write(
                "more.lake",
                "EXTERNAL default.seen (id BIGINT, note STRING); SINK seen TO default.seen AS SELECT id FROM STREAM bronze.clicks;");
    project.spec(
        Files.readString(project.folder.resolve("lake.lake"))
            .replaceFirst("(?s)ENTITY silver.pages.*?;", ""));
    project.sql("CREATE OR REPLACE TABLE default.seen (id BIGINT, note STRING) USING DELTA");
    produce(
        "clicks",
        0,
        Files.readAllLines(project.folder.resolve("clicks.json")).toArray(String[]::new));
    produce("clicks", 1, null, "{\"id\": 6", slow(7, "ann"));

    // The runs die after the good table, then after the sink's table, and then after the sink's
    // topic.
    project.with(Crash.afterWrites(1)).run("up");
    broker.close();
    broker.restart();
    project.with(Crash.afterWrites(3)).run("run");
    assertThat(project.rows("SELECT count(*) FROM default.seen")).containsExactly("4");
    produce("clicks", 1, slow(8, "bob"));
    project.with(Crash.afterWrites(1)).run("run", "sink.slow_pages");
    project.run("run").ok();
    assertThat(project.rows("SELECT id FROM bronze.clicks"))
        .containsExactlyInAnyOrder("1", "2", "5", "7", "8");
    assertThat(project.rows("SELECT id FROM default.seen"))
        .containsExactlyInAnyOrder("1", "2", "5", "7", "8");
    assertThat(
            project.json(
                "SELECT id, get_json_object(_rescued_data, '$._record') AS at FROM bronze.clicks_error"))
        .containsExactlyInAnyOrder(
            "{'id':3,'at':'topic clicks, partition 0, offset 2'}",
            "{'id':4,'at':null}",
            "{'id':null,'at':'topic clicks, partition 1, offset 1'}");
    assertThat(idsIn(sent("alerts"))).containsExactlyInAnyOrder("2", "7", "8");

    // An erasure loads the new records, sends none, and keeps the others' rows for the next run.
    produce("clicks", 0, slow(9, "ann"), slow(10, "bob"));
    TestProject.Result erased = project.run("erase", "visitor", "ann", "--allow=data-loss");
    assertThat(erased.out() + erased.err())
        .contains(
            "the topic of landing.clicks, bus TOPIC 'clicks'",
            "sink.slow_pages, to bus TOPIC 'alerts'",
            "sink.seen, to ");
    assertThat(idsIn(sent("alerts"))).hasSize(3);
    assertThat(project.run("erase", "visitor", "bob", "--dry-run").out())
        .contains("sink/seen/unsent");
    String seen = Files.readString(project.folder.resolve("more.lake"));
    project
        .write("more.lake", seen.replace("SELECT id", "SELECT id, url AS note"))
        .run("run", "sink.seen")
        .failed(1, "an erasure set rows aside for it", "take that edit back");
    project.write("more.lake", seen);
    produce("clicks", 0, slow(11, "cat"));
    String run = project.run("run", "--format=json").ok().json().path("run_id").asText();
    assertThat(idsIn(sent("alerts"))).containsExactlyInAnyOrder("2", "7", "8", "10", "11");
    assertThat(project.rows("SELECT id FROM default.seen WHERE id > 8"))
        .containsExactlyInAnyOrder("10", "11");

    // After a restore, the sinks go on with the rows that are loaded again.
    assertThat(project.run("restore", "--before", run, "--allow=data-loss").ok().err())
        .contains("sink.seen cannot take back");
    project.run("run", "+sink.seen").ok();
    assertThat(project.rows("SELECT id FROM default.seen WHERE id > 8"))
        .containsExactlyInAnyOrder("10", "11", "11");
    // The other sink is behind now.
    String spec = Files.readString(project.folder.resolve("lake.lake"));
    project
        .spec(
            spec.replaceFirst("\\sAS(\\s+SELECT[^;]*STREAM landing)", " PARTITIONED BY (url) AS$1"))
        .run("apply", "--allow=rewrite")
        .failed(1, "while sink.slow_pages has not sent all its rows");
    project.spec(spec).run("run", "bronze.clicks", "--full-refresh", "--allow=data-loss").ok();
    project
        .run("run", "sink.slow_pages")
        .failed(1, "bronze.clicks, which was loaded again from the start");

    project.delete(".lakespec/local/data/_lakespec/checkpoints/sink/seen");
    project.run("run", "sink.seen").failed(1, "is missing", "sink.seen+ --full-refresh");
    project
        .run("run", "sink.seen", "--full-refresh")
        .failed(1, "sink.seen would send all rows again");
    project.sql("DROP TABLE default.seen");
  }

  @Test
  @Slow("plays a long scenario")
  void recordsThatAreGoneAreNeverPassedOverInSilence() throws Exception {
    broker.create(1, "lines");
    String spec =
        """
        LAYER files FILES; LAYER r;
        CONNECTION bus KAFKA (bootstrap.servers = '%s');
        ENTITY files.lines (line STRING) FROM bus TOPIC 'lines' FORMAT text;
        ENTITY r.lines AS SELECT line FROM STREAM files.lines%s;""";
    Function<String, String> startingAt =
        offset ->
            spec.formatted(
                broker.address(), " WITH (startingOffsets = '{\"lines\":{\"0\":" + offset + "}}')");
    TestProject project = SharedSpark.project(folder).spec(spec.formatted(broker.address(), ""));
    produce("lines", 0, "a");
    project.run("up").ok();
    produce("lines", 0, "b", "c", "d");
    expire("lines", 3);
    project
        .run("run")
        .failed(
            1,
            "offsets 1 to 2 in partition 0 of `lines`",
            "WITH (startingOffsets = '{\"lines\":{\"0\":3}}')");
    project
        .run("run", "--full-refresh", "--allow=data-loss")
        .failed(1, "nothing was changed", "offsets 0 to 2");

    String run =
        project
            .spec(startingAt.apply("3"))
            .run("run", "--format=json")
            .ok()
            .json()
            .path("run_id")
            .asText();
    assertThat(project.rows("SELECT line FROM r.lines")).containsExactlyInAnyOrder("a", "d");
    produce("lines", 0, "e");
    expire("lines", 4);
    project
        .run("restore", "--before", run, "--allow=data-loss")
        .failed(1, "its stream could not go on afterwards", "\"0\":4");
    project
        .run("run", "--full-refresh", "--allow=data-loss")
        .failed(1, "nothing was changed", "offsets 0 to 2");
    project.spec(startingAt.apply("4")).run("run", "--full-refresh", "--allow=data-loss").ok();
    assertThat(project.rows("SELECT line FROM r.lines")).containsExactly("e");

    try (Admin admin = broker.admin()) {
      admin.deleteTopics(List.of("lines")).all().get();
    }
    project.run("run").failed(1, "shows no topic `lines`");
    broker.create(1, "lines");
    produce("lines", 0, "new");
    project.run("run").failed(1, "was deleted, or has started again", "\"0\":0");
    project.spec(startingAt.apply("0")).run("run").ok();
    assertThat(project.rows("SELECT line FROM r.lines")).containsExactlyInAnyOrder("e", "new");

    project.spec(
        startingAt
            .apply("0")
            .replace(
                broker.address() + "'",
                "127.0.0.1:" + Processes.freePort() + "', default.api.timeout.ms = 1000"));
    project.run("run").failed(1, "no broker of the connection `bus` answered at 127.0.0.1:");

    project
        .spec(
            startingAt.apply("0")
                + "ENTITY files.every (line STRING) FROM bus TOPIC PATTERN 'line.' FORMAT text;"
                + "ENTITY r.twice AS SELECT * FROM STREAM files.lines UNION ALL SELECT * FROM STREAM files.every;")
        .run("up")
        .failed(1, "have topics of the same names", "FLOW");
  }

  @Test
  void valuesAreReadAsStrictlyAsFiles() throws Exception {
    broker.create(1, "json-a", "json-b", "avro", "text");
    produce(
        "json-a",
        0,
        "\uFEFF{\"ID\": 1, \"s\": \"日本\"}\r\n",
        null,
        "{\"id\": 2, \"x\": 1}",
        "{\"id\": 1.5}",
        "[{\"id\": 3}]",
        "{\"id\": 4} {}",
        "");
    produce("json-b", 0, new byte[] {'{', '"', 's', '"', ':', '"', (byte) 0xE4, '"', '}'});
    produce(
        "avro",
        0,
        new byte[] {0, 0, 0, 0, 7, 2, 2, 'a'},
        new byte[] {0, 0, 0, 0, 8, 2, 2, 'a'},
        new byte[] {0, 0, 0, 0, 7, 2, -2, -1, -1, -1, 15});
    produce("text", 0, "two\nlines".getBytes(UTF_8), new byte[] {(byte) 0xFF});
    TestProject project =
        SharedSpark.project(folder)
            .write(
                "r.avsc",
                "{\"type\": \"record\", \"name\": \"r\", \"fields\": [{\"name\": \"id\", \"type\": \"int\"}, {\"name\": \"s\", \"type\": \"string\"}]}")
            .spec(
                """
        LAYER files FILES; LAYER r;
        CONNECTION bus KAFKA (bootstrap.servers = '%s');
        ENTITY files.json (id INT, s STRING) FROM bus TOPIC PATTERN 'json-.*' FORMAT json;
        ENTITY files.avro (id BIGINT, s STRING) FROM bus TOPIC 'avro' FORMAT avro OPTIONS (schemaFile = 'r.avsc', schemaId = 7);
        ENTITY files.text (s STRING) FROM bus TOPIC 'text' FORMAT text;
        """
                    .formatted(broker.address()));
    String rows =
        "SELECT * EXCEPT (_rescued_data), regexp_extract(_rescued_data, '\\\\w+', 0) AS why FROM files.";

    assertThat(project.rows(rows + "json"))
        .containsExactlyInAnyOrder(
            "1,日本,",
            ",,",
            "2,,x",
            ",,id",
            ",,_corrupt_record",
            ",,_corrupt_record",
            ",,_corrupt_record",
            ",,_corrupt_bytes");
    assertThat(project.rows(rows + "avro"))
        .containsExactly("1,a,", ",,_corrupt_bytes", ",,_corrupt_bytes");
    assertThat(project.json(rows + "text"))
        .containsExactly("{'s':'two\\nlines','why':null}", "{'s':null,'why':'_corrupt_bytes'}");
    assertThat(
            project.rows(
                "SELECT _metadata.topic, _metadata.offset, string(_metadata.key), string(_metadata.headers[0].value), _rescued_data FROM files.json WHERE _metadata.tombstone"))
        .containsExactly("json-a,1,k,v,");
    project
        .run("sql", "SELECT * FROM files.avro")
        .failed(
            1,
            "cannot read topic avro, partition 0, offset 1: its value was written with the schema 8",
            "_rescued_data");
  }

  @Test
  @Slow("starts Spark in another process")
  void aContinuousRunGoesOnPastAFailureAndKeepsItsSecret() throws Exception {
    broker.create(1, "good", "bad", "out");
    TestProject project =
        TestProject.offline(folder)
            .spec(
                """
        LAYER files FILES; LAYER r PATH '{entity}';
        CONNECTION bus KAFKA (bootstrap.servers = '%1$s', security.protocol = 'SASL_PLAINTEXT', sasl.mechanism = 'PLAIN', sasl.jaas.config = SECRET 'kafka/jaas');
        CONNECTION wrong KAFKA (bootstrap.servers = '%1$s', security.protocol = 'SASL_PLAINTEXT', sasl.mechanism = 'PLAIN', sasl.jaas.config = SECRET 'kafka/typo');
        ENTITY files.good (id INT) FROM bus TOPIC 'good' FORMAT json;
        ENTITY files.bad (id INT) FROM wrong TOPIC 'bad' FORMAT json;
        ENTITY r.bad AS SELECT * FROM STREAM files.bad;
        ENTITY r.good AS SELECT * FROM STREAM files.good WITH (maxOffsetsPerTrigger = 2);
        ENTITY r.total AS SELECT count(*) AS n FROM r.good;
        SINK out TO bus TOPIC 'out' AS SELECT string(id) AS value FROM STREAM r.good;
        """
                    .formatted(broker.addressWithSasl()));
    String login =
        "org.apache.kafka.common.security.plain.PlainLoginModule required username=\""
            + LocalBroker.USER
            + "\" ";
    Map<String, String> secrets =
        Map.of(
            "LAKESPEC_SECRET_KAFKA_JAAS",
            login + "password=\"" + LocalBroker.PASSWORD + "\";",
            "LAKESPEC_SECRET_KAFKA_TYPO",
            login + LocalBroker.PASSWORD + ";");
    produce("good", 0, "{\"id\": 1}");
    try (Processes processes = new Processes(folder)) {
      Process run =
          processes.start(
              "run",
              System.getProperty("java.class.path"),
              secrets,
              Lists.concat(
                  SharedSpark.optionsForFewRows(),
                  List.of(ApplyAndRun.class.getName(), project.folder.toString())));
      awaitLog(processes, run, "r.bad is tried again after 2 s");
      project.run("sql", "SELECT 1").failed(1, "lakespec run", String.valueOf(run.pid()));
      produce(
          "good",
          0,
          IntStream.rangeClosed(2, 40)
              .mapToObj(id -> "{\"id\": " + id + "}")
              .toArray(String[]::new));
      awaitLog(processes, run, "r.good  2 rows");
      run.destroy();
      processes.assertSucceeds("run", run);
      assertThat(processes.log("run"))
          .contains(
              "r.total  1 row",
              "r.bad: cannot use the connection `wrong`",
              "***",
              "sink.out  1 row sent",
              "Stopping after this batch");
      long reported =
          Pattern.compile("r.good  (\\d+) row")
              .matcher(processes.log("run"))
              .results()
              .mapToLong(line -> Long.parseLong(line.group(1)))
              .sum();
      Path data = project.folder.resolve(".lakespec/local/data");
      assertThat(SharedSpark.session().read().format("delta").load(data + "/good").count())
          .isEqualTo(reported)
          .isLessThan(40);
      assertThat(
              SharedSpark.session()
                  .read()
                  .format("delta")
                  .load(data + "/_lakespec/runs")
                  .where("entity = 'r.good'")
                  .selectExpr("sum(good_rows)")
                  .first()
                  .getLong(0))
          .isEqualTo(reported);
    }
    assertThat(sent("out")).containsExactly("1");
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files.filter(Files::isRegularFile))
          .allSatisfy(
              file ->
                  assertThat(new String(Files.readAllBytes(file), UTF_8))
                      .as(file.toString())
                      .doesNotContain(LocalBroker.PASSWORD));
    }
  }

  private static void awaitLog(Processes processes, Process run, String text) throws Exception {
    for (int tries = 0; !processes.log("run").contains(text); tries++) {
      assertThat(run.isAlive() && tries < 6000).as(processes.log("run")).isTrue();
      Thread.sleep(100);
    }
  }

  /** Two commands in one process, since a process takes long to start Spark. */
  static final class ApplyAndRun {
    private ApplyAndRun() {}

    public static void main(String[] arguments) {
      new Main(Terminal.ofProcess(), Engines::startWithLog).run("apply", "-p", arguments[0]);
      Main.main(new String[] {"run", "--continuous", "--every=1s", "-p", arguments[0]});
    }
  }
}
