package dev.lakespec.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.cli.TestProject;
import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.apache.spark.sql.Row;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Spark 4.3 has {@code QUALIFY} and a pipeline engine with {@code AUTO CDC}, and so is an oracle
 * for what Lakespec does without them.
 */
@Slow("starts Spark 4.3")
class NewerSparkIT {
  private static NewerSpark newer;

  @TempDir Path folder;

  @BeforeAll
  static void start(@TempDir Path home) throws Exception {
    newer = new NewerSpark(home);
  }

  @AfterAll
  static void stop() {
    Optional.ofNullable(newer).ifPresent(NewerSpark::close);
  }

  @Test
  void translatedQueriesHaveTheRowsOfQualify() throws IOException {
    QualifyQueries queries = new QualifyQueries(Long.getLong("qualify.seed", 15));
    SoftAssertions softly = new SoftAssertions();
    int wanted = Integer.getInteger("qualify.queries", 50);
    int compared = 0;
    for (int count = 0; count < wanted; count++) {
      String written = QualifyQueries.TABLE + queries.next();
      List<String> expected;
      try {
        expected = newer.rows(written);
      } catch (IllegalStateException refused) {
        // Spark 4.3 refuses some uses of aggregates beside QUALIFY. DialectIT has those.

        continue;
      }
      Compilation project =
          Workspace.inMemory().put("a.lake", "LAYER r; VIEW r.v AS " + written).compile();
      softly.assertThat(project.diagnostics()).as(written).isEmpty();
      if (project.diagnostics().isEmpty()) {
        String translated = project.model().entities().get(new EntityName("r", "v")).query().text();
        softly
            .assertThat(rows(translated))
            .as(written + "\n" + translated)
            .containsExactlyInAnyOrderElementsOf(expected);
        compared++;
      }
    }
    softly.assertAll();
    assertThat(compared).as("the queries that Spark 4.3 takes").isGreaterThan(wanted * 3 / 4);
  }

  private static List<String> rows(String sql) {
    return SharedSpark.session().sql(sql).collectAsList().stream().map(Row::toString).toList();
  }

  @Test
  void theShopsPipelineGivesTheRowsOfTheTargetSpark() throws IOException {
    TestProject project = SharedSpark.project(folder).copy("shop");
    assertThat(compare(project, "prod"))
        .contains(
            "enriched.orders",
            "enriched.orders_error",
            "enriched.customers_error",
            "curated.daily_sales",
            "curated.best_days");
    project
        .write(
            "data/orders/later.csv",
            "order_id,customer_id,sku,quantity,amount,ordered_at\n1001,c9,tea,2,5.00,2025-03-09 10:00:00\n2001,c9,tea,1,x,2025-03-09 11:00:00\n")
        .write(
            "data/customers/later.json",
            "{\"id\": \"c9\", \"email\": \"c9@example.com\", \"address\": {\"country\": \"NO\"}}\n");
    compare(project, "prod");
    assertThat(newer.rows("SELECT revenue FROM curated.daily_sales WHERE country = 'NO'"))
        .containsExactly("[5.00]");
    project.run("run", "-e", "prod").failed(1, "databricks bundle run load", "generated/prod/");
  }

  /**
   * The samples for change data and for personal data share one lake here, with random events for
   * AUTO CDC and the other kinds of load.
   */
  @Test
  void soDoTheOtherSamplesAndEveryOtherKindOfLoad() throws IOException {
    TestProject project = SharedSpark.project(folder).copy("cdc");
    String privacy = Files.readString(TestProject.SAMPLES.resolve("privacy/lake.lake"));
    project
        .write(
            "environments.lake",
            "ENVIRONMENT local (var.inbox = 'data', var.more = 'more'); ENVIRONMENT pipeline (target = 'dlt', catalog = 'main', var.inbox = 's3://b/data', var.more = 's3://b/more');")
        .write(
            "privacy.lake",
            privacy.substring(privacy.indexOf("ENTITY ")).replace("{inbox}", "{more}/members"))
        .write(
            "more/members/1.csv",
            Files.readString(TestProject.SAMPLES.resolve("privacy/data/members.csv")))
        .write("more/in/y2024/a+b/1.csv", "id,n\n1,5\n2,-1\n3,\n1,5\n")
        .write(
            "more.lake",
            """
            LAYER f FILES; LAYER r;
            ENTITY f.in (year INT, id STRING, n INT, shop STRING) FORMAT csv PARTITIONED BY PATTERN 'y{year}/{shop}' LOCATION '{more}/in';
            ENTITY r.flagged (CONSTRAINT c EXPECT (n > 0) ON VIOLATION QUARANTINE) QUARANTINE TO FLAG AS SELECT *, _metadata.file_name AS file FROM STREAM f.in;
            ENTITY r.split (id TINYINT, CONSTRAINT c EXPECT (id > 2) ON VIOLATION QUARANTINE) CONFORM QUARANTINE TO SPLIT AS SELECT id FROM flagged_error;
            ENTITY r.dropping (CONSTRAINT c EXPECT (n < 0) ON VIOLATION DROP ROW) AS SELECT n FROM flagged_input;
            ENTITY r.first MERGE BY (id) AS SELECT * FROM STREAM flagged;
            """);
    List<String> events = randomEvents(new Random(Long.getLong("qualify.seed", 15)));
    project.write("data/random-1.json", String.join("\n", events.subList(0, 60)));
    assertThat(compare(project, "pipeline"))
        .contains(
            "silver.customers",
            "silver.plan_history",
            "gold.mailing_list",
            "silver.members",
            "gold.contacts",
            "gold.generations",
            "r.flagged_error",
            "r.split_input",
            "r.dropping",
            "r.first");
    CdcSample.deliverLaterEvents(project);
    project
        .write("data/random-2.json", String.join("\n", Lists.from(events, 60)))
        .write(
            "more/members/2.csv",
            "id,email,born,country,changed_at\n1,new@example.com,1990-01-01,DE,2025-06-01 00:00:00\n")
        .write("more/in/y2025/c/2.csv", "id,n\n1,6\n4,1\n");
    compare(project, "pipeline");
    assertThat(newer.rows("SELECT id, n, shop FROM r.first"))
        .containsExactlyInAnyOrder("[1,5,a+b]", "[4,1,c]");
  }

  /**
   * Events of twelve keys, in no order. No two have the same time, since AUTO CDC does not define
   * ties.
   */
  private static List<String> randomEvents(Random random) {
    List<String> events = new ArrayList<>();
    for (int minute = 0; minute < 100; minute++) {
      events.add(
          "{\"id\": \"%d\", \"email\": \"e%d@example.com\", \"plan\": %s, \"op\": \"%s\", \"changed_at\": \"%s\"}"
              .formatted(
                  100 + random.nextInt(12),
                  minute,
                  List.of("\"free\"", "\"team\"", "null").get(random.nextInt(3)),
                  random.nextInt(4) == 0 ? "D" : "U",
                  Instant.parse("2025-01-01T00:00:00Z").plusSeconds(60L * minute)));
    }
    Collections.shuffle(events, random);
    return events;
  }

  /**
   * Loads the project on both engines, and asserts that all tables and views have the same rows.
   * Returns their names.
   */
  private List<String> compare(TestProject project, String environment) throws IOException {
    Map<String, String> files = Compilation.of(project.folder).files();
    // Spark takes the brackets in the project's path for a pattern.
    Path link = folder.resolve("link");
    boolean isFirst = !Files.exists(link);
    if (isFirst) {
      Files.createSymbolicLink(link, project.folder);
    }
    // Spark's pipelines can read the change feed only of a table that another pipeline loads.
    for (boolean readsFeed : List.of(false, true)) {
      List<String> scripts =
          files.entrySet().stream()
              .filter(file -> file.getKey().startsWith(environment + "/dlt/"))
              .map(Map.Entry::getValue)
              .filter(script -> script.contains("readChangeFeed") == readsFeed)
              .toList();
      PipelineAdapter adapted =
          new PipelineAdapter(
              scripts,
              uri ->
                  link + uri.replaceFirst("^abfss://[^/]+", "/data").replaceFirst("^s3://b", ""));
      for (String statement : isFirst ? adapted.setup : Set.<String>of()) {
        newer.rows(statement);
      }
      if (!scripts.isEmpty()) {
        newer.update(adapted.pipeline(), folder.resolve("storage"));
      }
    }
    project.run("up").ok();
    List<String> compared = new ArrayList<>();
    for (JsonNode object :
        Json.read(files.get(environment + "/manifest.json")).orElseThrow().get("objects")) {
      if (!object.get("kind").asText().equals("files")) {
        String columns =
            object
                .get("columns")
                .valueStream()
                .map(column -> column.get("name").asText())
                .filter(name -> !name.equals("_rejected_at"))
                .map(Quote::name)
                .collect(joining(", "));
        String query =
            "SELECT to_json(struct(" + columns + ")) FROM " + object.get("name").asText();
        assertThat(newer.rows(query)).as(query).containsExactlyInAnyOrderElementsOf(rows(query));
        compared.add(object.get("name").asText());
      }
    }
    return compared;
  }
}
