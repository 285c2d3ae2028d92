package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.cli.TestProject;
import dev.lakespec.compiler.Compilation;
import dev.lakespec.program.sql.Scripts;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * No pipeline can run here, so this runs a generated one on Spark as batches: its queries and
 * conditions as they stand, with Spark's readers for {@code read_files} and a plain reading of
 * {@code AUTO CDC}.
 */
final class DltPipeline {
  private static final Pattern DATASET =
      Pattern.compile(
          "(?s)CREATE (?:OR REFRESH )?(PRIVATE |TEMPORARY )?(?:STREAMING TABLE|MATERIALIZED VIEW|VIEW) (\\S+)(.*?)\\sAS\n(.*)");
  private static final Pattern EXPECTATION =
      Pattern.compile("EXPECT (\\(.*\\)) ON VIOLATION (DROP|FAIL)");
  private static final Pattern READ_FILES =
      Pattern.compile("(?s)read_files\\(\\s+'(\\S+)',\n(.*?)\n *\\)");
  private static final Pattern FLOW =
      Pattern.compile(
          "(?s)CREATE FLOW .* INTO (\\S+)\nFROM STREAM\\((\\S+)\\)\nKEYS \\((.*?)\\)\n(APPLY.*)?SEQUENCE BY (\\S+)\nCOLUMNS (.*)\nSTORED AS SCD TYPE (\\d).*");

  private final SparkSession spark = SharedSpark.session().newSession();
  private final Path data;
  private final String inbox;
  private final List<String> compared = new ArrayList<>();

  /** The target of the flow that comes next. */
  private String definition = "";

  /** {@code inbox} is the URI that stands for the project's folder {@code data}. */
  private DltPipeline(TestProject project, String inbox) throws IOException {
    // Spark takes the brackets in the project's path for a pattern.
    this.data =
        Files.createSymbolicLink(
            project.folder.resolveSibling("data"), project.folder.resolve("data"));
    this.inbox = inbox;
  }

  /**
   * Asserts that each dataset has the rows that a run has loaded from the same files, and returns
   * their names.
   */
  static List<String> compare(TestProject project, String environment, String inbox)
      throws IOException {
    DltPipeline pipeline = new DltPipeline(project, inbox);
    Map<String, String> files = Compilation.of(project.folder).files();
    for (JsonNode flow :
        Json.read(files.get(environment + "/manifest.json")).orElseThrow().at("/job/flows")) {
      String script =
          files.getOrDefault(
              environment + "/dlt/" + flow.get("entity").asText().replace('.', '/') + ".sql", "");
      Scripts.split(script)
          .forEach(
              statement ->
                  pipeline.run(
                      statement
                          .replaceFirst("^(--.*\n+)*", "")
                          .replaceAll("main\\.(\\w+)\\.", "dlt__$1__")));
    }
    return pipeline.compared;
  }

  private void run(String statement) {
    Matcher dataset = DATASET.matcher(statement);
    Matcher flow = FLOW.matcher(statement);
    if (flow.matches()) {
      merge(flow);
    } else if (dataset.matches()) {
      Dataset<Row> rows = spark.sql(asBatch(dataset.group(4)));
      for (java.util.regex.MatchResult expectation :
          EXPECTATION.matcher(dataset.group(3)).results().toList()) {
        assertThat(
                expectation.group(2).equals("DROP")
                    || rows.where("NOT " + expectation.group(1)).isEmpty())
            .as(expectation.group())
            .isTrue();
        rows = rows.where(expectation.group(1));
      }
      publish(dataset.group(2), rows, dataset.group(3));
    } else {
      assertThat(statement)
          .as("the target of a flow")
          .startsWith("CREATE OR REFRESH STREAMING TABLE");
      definition = statement;
    }
  }

  private String asBatch(String query) {
    return READ_FILES
        .matcher(query)
        .replaceAll(call -> readFiles(call.group(1), call.group(2)))
        .replaceAll(
            "STREAM (\\S+) WITH \\(readChangeFeed = true\\)",
            "(SELECT *, 'insert' AS _change_type, 1L AS _commit_version FROM $1)")
        .replace("FROM STREAM ", "FROM ");
  }

  /** A temporary view would lose {@code _metadata}, so this is a table. */
  private String readFiles(String uri, String arguments) {
    Map<String, String> options = new HashMap<>();
    Pattern.compile("(?m)(\\w+) => '?(.*?)'?,?$")
        .matcher(arguments)
        .results()
        .forEach(each -> options.put(each.group(1), each.group(2)));
    String table = "files.t" + UUID.randomUUID().toString().replace("-", "");
    options.put("recursiveFileLookup", "true"); // As read_files always is.
    String schema = options.remove("schema");
    String format = options.remove("format");
    options.put("path", uri.replace(inbox, data.toString()));
    spark.sql("CREATE SCHEMA IF NOT EXISTS files");
    spark.sql(
        "CREATE TABLE "
            + table
            + " ("
            + schema
            + ") USING "
            + format
            + " OPTIONS ("
            + String.join(", ", SqlFormat.settings(options))
            + ")");
    return table;
  }

  /**
   * With history, it is the events that are compared: how they become versions is AUTO CDC's work.
   */
  private void merge(Matcher flow) {
    Dataset<Row> events = spark.table(flow.group(2));
    if (flow.group(7).equals("2")) {
      assertSameRows(events.distinct(), stored(flow.group(1) + "_events"));
      return;
    }
    events =
        events
            .selectExpr(
                "*",
                "row_number() OVER (PARTITION BY "
                    + flow.group(3)
                    + " ORDER BY "
                    + flow.group(5)
                    + " DESC) AS _place")
            .where("_place = 1" + (flow.group(4) == null ? "" : " AND NOT _deletes"));
    publish(flow.group(1), events.selectExpr(flow.group(6).split(",", -1)), definition);
  }

  private void publish(String name, Dataset<Row> rows, String columns) {
    Dataset<Row> whole = rows;
    for (java.util.regex.MatchResult generated :
        Pattern.compile("(\\w+) .*GENERATED ALWAYS AS (\\(.*\\))")
            .matcher(columns)
            .results()
            .toList()) {
      whole = whole.selectExpr("*", generated.group(2) + " AS " + generated.group(1));
    }
    whole.localCheckpoint().createOrReplaceTempView(name);
    if (name.startsWith("dlt__")) {
      assertSameRows(spark.table(name), stored(name));
    }
  }

  private static String stored(String dataset) {
    return dataset.substring("dlt__".length()).replaceFirst("__", ".");
  }

  private void assertSameRows(Dataset<Row> rows, String table) {
    String[] columns =
        Arrays.stream(rows.columns())
            .filter(name -> !name.equals("_rejected_at"))
            .toArray(String[]::new);
    assertThat(rows.selectExpr(columns).collectAsList())
        .as(table)
        .containsExactlyInAnyOrderElementsOf(
            spark.table(table).selectExpr(columns).collectAsList());
    compared.add(table);
  }
}
