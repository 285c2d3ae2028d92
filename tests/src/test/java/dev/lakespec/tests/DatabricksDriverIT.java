package dev.lakespec.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.lakespec.cli.Main;
import dev.lakespec.cli.TestProject;
import dev.lakespec.program.text.Json;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Databricks' own JDBC driver, against a stand-in on loopback for a SQL warehouse that is slow to
 * start.
 */
@Slow("starts a server and waits for it")
class DatabricksDriverIT {
  private static final Duration START = Duration.ofSeconds(32);

  /** This has the clauses that users have reported from real workspaces. */
  private static final String SHOWN =
      """
      CREATE TABLE main.r.t (
        id BIGINT NOT NULL,
        email STRING COLLATE UTF8_BINARY MASK `main`.`r`.`hide` USING COLUMNS(id),
        CONSTRAINT `t_pk` PRIMARY KEY (`id`))
      USING delta
      DEFAULT COLLATION UTF8_BINARY
      WITH ROW FILTER `main`.`r`.`own_rows` ON (id)
      CLUSTER BY AUTO
      TBLPROPERTIES (
        'clusterByAuto' = 'true',
        'delta.enableDeletionVectors' = 'true',
        'delta.feature.clustering' = 'supported',
        'delta.minReaderVersion' = '3',
        'delta.minWriterVersion' = '7',
        'lakespec.format' = '1',
        'lakespec.lake' = 'l')
      """;

  private final List<String> statements = new CopyOnWriteArrayList<>();

  @Test
  void aPlanWaitsForTheWarehouseAndReadsItsTables(@TempDir Path folder) throws Exception {
    String classPath =
        System.getProperty("java.class.path") + File.pathSeparator + Installed.jars("databricks");
    TestProject project =
        TestProject.offline(folder)
            .spec(
                """
        LAKE l; ENVIRONMENT prod (target = 'databricks', catalog = 'main', connection = 'URL'); LAYER r;
        ENTITY r.t (id BIGINT NOT NULL, email STRING, added DATE) CLUSTER BY AUTO;
        """);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    String url =
        "jdbc:databricks://127.0.0.1:"
            + server.getAddress().getPort()
            + ";ssl=0;httpPath=/sql/1.0/warehouses/1;AuthMech=3;UID=token;PWD=not-a-token;UseThriftClient=0;EnableQueryResultDownload=0;EnableTelemetry=0";
    try (Processes processes = new Processes(folder)) {
      processes.assertSucceeds(
          "plan",
          processes.start(
              "plan",
              classPath,
              Map.of("URL", url),
              List.of(
                  Main.class.getName(), "plan", "-e", "prod", "-p", project.folder.toString())));
      assertThat(processes.log("plan"))
          .contains("add column added", "Plan: 1 to alter.")
          .doesNotContain("not-a-token", "clustering");
    } finally {
      server.stop(0);
    }
    assertThat(statements)
        .containsSubsequence(
            "USE CATALOG main", "SHOW VIEWS IN main.r", "SHOW CREATE TABLE main.r.t");
  }

  private void answer(HttpExchange exchange) throws IOException {
    String call =
        exchange.getRequestMethod()
            + " "
            + exchange.getRequestURI().getPath().replaceFirst("/$", "");
    JsonNode request =
        Json.read(new String(exchange.getRequestBody().readAllBytes(), UTF_8))
            .orElseGet(Json::object);
    ObjectNode response = Json.object();
    if (call.matches("POST .*/sessions")) {
      Uninterruptibles.sleepUninterruptibly(START.toSeconds(), TimeUnit.SECONDS);
      response.put("session_id", "session");
    } else if (call.matches("POST .*/statements")) {
      statements.add(request.get("statement").asText());
      putRows(rowsOf(request.get("statement").asText()), response);
    }
    byte[] body = Json.line(response).getBytes(UTF_8);
    exchange.getResponseHeaders().add("Content-Type", "application/json");
    exchange.sendResponseHeaders(200, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }

  private static List<List<String>> rowsOf(String statement) {
    return switch (statement) {
      case "SHOW SCHEMAS IN main" -> List.of(List.of("r"));
      case "DESCRIBE SCHEMA EXTENDED main.r" ->
          List.of(
              List.of(
                  "Properties",
                  "((lakespec.environment,prod), (lakespec.format,1), (lakespec.lake,l))"));
      case "SHOW TABLES IN main.r" -> List.of(List.of("r", "t", "false"));
      case "DESCRIBE TABLE EXTENDED main.r.t" ->
          List.of(List.of("Type", "MANAGED"), List.of("Provider", "delta"));
      case "SHOW CREATE TABLE main.r.t" -> List.of(List.of(SHOWN));
      default -> List.of();
    };
  }

  private static void putRows(List<List<String>> rows, ObjectNode response) {
    response
        .put("statement_id", UUID.randomUUID().toString())
        .putObject("status")
        .put("state", "SUCCEEDED");
    ObjectNode manifest =
        response
            .putObject("manifest")
            .put("format", "JSON_ARRAY")
            .put("total_row_count", rows.size())
            .put("total_chunk_count", 1)
            .put("truncated", false);
    int width = rows.isEmpty() ? 1 : rows.get(0).size();
    ArrayNode columns = manifest.putObject("schema").put("column_count", width).putArray("columns");
    IntStream.range(0, width)
        .forEach(
            at ->
                columns
                    .addObject()
                    .put("name", "c" + at)
                    .put("type_name", "STRING")
                    .put("type_text", "STRING")
                    .put("position", at));
    response
        .putObject("result")
        .put("chunk_index", 0)
        .put("row_offset", 0)
        .put("row_count", rows.size())
        .set("data_array", Json.tree(rows));
  }
}
