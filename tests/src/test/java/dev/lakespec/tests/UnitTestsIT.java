package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.cli.TestProject;
import dev.lakespec.compiler.Compilation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code lakespec test}. */
class UnitTestsIT {
  private static final String LAKE =
      """
      LAKE shop;
      ENVIRONMENT prod (target = 'databricks', catalog = 'main', root = 's3://nowhere/lake', var.inbox = 's3://nowhere/in', var.least = '1');
      LAYER f FILES; LAYER b; LAYER s;
      EXTERNAL other.ref.rates (sku STRING, rate INT);
      ENTITY f.prices (sku STRING, price STRING, op STRING, seq INT) FORMAT csv OPTIONS (sep = ';') LOCATION '{inbox}/prices';
      ENTITY b.prices AS SELECT *, _metadata.file_name AS file FROM STREAM f.prices;
      ENTITY s.prices (sku STRING, price DECIMAL(9, 2)) CONFORM ON VIOLATION QUARANTINE
        MERGE BY (sku) SEQUENCE BY (seq) DELETE WHEN (op = 'D') AS SELECT sku, price, op, seq FROM STREAM b.prices;
      ENTITY s.history (n BIGINT GENERATED ALWAYS AS IDENTITY, sku STRING, price STRING, loud STRING GENERATED ALWAYS AS (upper(sku)))
        MERGE BY (sku) SEQUENCE BY (seq) HISTORY AS SELECT sku, price, seq FROM STREAM b.prices;
      ENTITY s.changes AS SELECT sku, _change_type AS kind FROM STREAM s.prices WITH (readChangeFeed = true);
      VIEW s.rated AS SELECT sku, price * coalesce(rate, 1) AS price, current_date() AS day
        FROM s.prices LEFT JOIN other.ref.rates USING (sku) QUALIFY row_number() OVER (ORDER BY sku) >= var('least');
      ENTITY b.clicks (id INT, at TIMESTAMP);
      ENTITY s.hourly AS SELECT window.start AS hour, count(*) AS n FROM STREAM b.clicks WATERMARK at DELAY OF INTERVAL 1 HOUR GROUP BY window(at, '1 hour');
      ENTITY s.strict (id INT NOT NULL, note STRING DEFAULT 'x', CONSTRAINT odd CHECK (id <> 4),
        CONSTRAINT small EXPECT (id IS NULL OR id < 10) ON VIOLATION FAIL UPDATE) AS SELECT id FROM STREAM b.clicks;
      ENTITY s.flagged (CONSTRAINT small EXPECT (id < 10) ON VIOLATION QUARANTINE) QUARANTINE TO FLAG AS SELECT id FROM STREAM b.clicks;
      ENTITY s.fed (id INT); FLOW first INTO s.fed ONCE AS SELECT 0 AS id; FLOW rest INTO s.fed AS SELECT id FROM STREAM s.flagged;
      ENTITY s.present MERGE BY (id) SNAPSHOT BY (at) AS SELECT * FROM b.clicks;
      """;

  @Test
  void loadsOfEveryKindRunBatchByBatchAndTouchNoLake(@TempDir Path folder) throws IOException {
    SharedSpark.session();
    TestProject project =
        TestProject.offline(folder)
            .spec(LAKE)
            .write("rows/p.csv", "sku;price;op;seq\n1;2.5;U;1\n2;x;U;1\n")
            .write("rows/s.json", "{\"sku\": \"1\", \"price\": 2.5}")
            .write(
                "tests.lake",
                """
        TEST merges AT '2025-01-02 03:00:00'
          GIVEN b.prices (sku, op, seq, price) VALUES ('7', 'U', 3, 5)
          EXPECT s.prices VALUES ('7', 5)
          GIVEN b.prices (sku, op, seq) VALUES ('7', 'D', 2)
          GIVEN other.ref.rates VALUES ('7', 2)
          EXPECT s.rated VALUES ('7', 10, '2025-01-02')
          GIVEN b.prices (sku, op, seq, price) VALUES ('7', 'D', 4, NULL), ('9', 'U', 1, 'x')
          EXPECT s.changes VALUES ('7', 'insert'), ('7', 'delete')
          EXPECT s.prices_error (sku, _violations, _rejected_at) VALUES ('9', array('price_converts'), current_timestamp());
        TEST history GIVEN f.prices VALUES ('a', 1, 'U', 1), ('a', 2, 'U', 2)
          EXPECT s.history (loud, price, __START_AT, __END_AT) VALUES ('A', 1, 1, 2), ('A', 2, 2, NULL) EXPECT s.history (n) VALUES (1), (2);
        TEST files GIVEN f.prices FILE 'rows/p.csv'
          EXPECT b.prices (file, sku) AS (SELECT explode(array('1', '2')) AS sku, 'p.csv' AS file) EXPECT s.prices FILE 'rows/s.json';
        TEST given_merges GIVEN s.prices VALUES ('1', 1) EXPECT s.changes (kind) VALUES ('insert')
          GIVEN s.prices VALUES ('1', 2) EXPECT s.rated (price) VALUES (2) EXPECT s.changes (kind) VALUES ('insert'), ('update_preimage'), ('update_postimage');
        TEST watermarks GIVEN b.clicks (at) VALUES ('2025-01-01 01:10'), ('2025-01-01 01:20') EXPECT s.hourly NO ROWS
          GIVEN b.clicks (at) VALUES ('2025-01-01 01:30'), ('2025-01-01 05:00') EXPECT s.hourly VALUES ('2025-01-01 01:00', 3);
        TEST fails GIVEN b.clicks (id) VALUES (1) EXPECT s.strict VALUES (1, 'x') GIVEN b.clicks (id) VALUES (11) EXPECT s.strict FAILS small;
        TEST constraints GIVEN b.clicks (id) VALUES (4), (NULL) EXPECT s.strict FAILS odd EXPECT s.strict FAILS id_not_null EXPECT s.strict NO ROWS;
        TEST flows GIVEN b.clicks (id) VALUES (1), (11) EXPECT s.flagged_error (id) VALUES (11)
          GIVEN b.clicks (id) VALUES (2) EXPECT s.fed VALUES (0), (1), (2);
        TEST snapshots GIVEN b.clicks VALUES (1, '2025-01-01'), (2, '2025-01-01') EXPECT s.present (id) VALUES (1), (2)
          GIVEN b.clicks VALUES (2, '2025-01-02'), (3, '2025-01-02') EXPECT s.present (id) VALUES (2), (3);
        TEST x_twice GIVEN b.clicks (id) VALUES (1), (1), (2) EXPECT s.strict VALUES (1, 'x'), (2, '<y>');
        TEST x_fails GIVEN b.clicks (id) VALUES (11) EXPECT s.strict NO ROWS;
        TEST x_holds GIVEN b.clicks (id) VALUES (1) EXPECT s.strict FAILS small;
        TEST x_rounded GIVEN b.clicks (id) VALUES (1) EXPECT s.strict (id) AS (SELECT 1.4);
        TEST x_retried GIVEN b.clicks VALUES (NULL, '2025-01-01') EXPECT s.present FAILS id_not_null
          GIVEN b.clicks VALUES (1, '2025-01-02') EXPECT s.present (id) VALUES (1);
        TEST x_file GIVEN f.prices FILE 'rows/none.csv' EXPECT b.prices NO ROWS;
        """);
    project.run("check").ok();
    JsonNode tests = project.run("test", "--format=json").failed(1, "").json().get("tests");
    assertThat(tests)
        .hasSize(15)
        .allSatisfy(
            test ->
                assertThat(test.get("status").asText())
                    .as(test.toString())
                    .isEqualTo(test.get("name").asText().startsWith("x_") ? "failed" : "passed"));
    assertThat(project.run("test", "x_*").failed(1, "").out())
        .containsPattern("expected +2 +»'<y>'«\n +got +2 +»'x'«\n +unexpected +1 +'x'")
        .contains(
            "since these rows violate `small`",
            "has no row that violates `small`",
            "there is no file rows/none.csv",
            "1.4 does not fit `id INT`",
            "0 passed, 6 failed");
    assertThat(project.run("test", "x_twice", "--format=junit").out())
        .contains("tests=\"1\" failures=\"1\"", "&lt;y&gt;");
    project.run("test", "merge").failed(2, "did you mean `merges`?");
    assertThat(project.folder.resolve(".lakespec").toFile().list())
        .containsOnly(".cache", ".gitignore");
  }

  @Test
  void aCastFailsATestOnlyOnARowThatAJoinKeeps(@TempDir Path folder) throws IOException {
    SharedSpark.session();
    TestProject project =
        TestProject.offline(folder)
            .spec(
                """
                LAYER s;
                ENTITY s.given (kind STRING, v STRING);
                ENTITY s.kinds (kind STRING);
                ENTITY s.numbers AS WITH t AS (SELECT kind, CAST(v AS INT) AS n FROM s.given)
                  SELECT kind, n FROM t JOIN s.kinds USING (kind);
                TEST left_out GIVEN s.kinds VALUES ('number')
                  GIVEN s.given VALUES ('number', '1'), ('number', '2'), ('text', 'abc')
                  EXPECT s.numbers (n) VALUES (1), (2);
                TEST kept GIVEN s.kinds VALUES ('number')
                  GIVEN s.given VALUES ('text', 'abc'), ('number', '1'), ('number', 'two')
                  EXPECT s.numbers (n) VALUES (1);
                """);
    assertThat(project.run("test").failed(1, "").out())
        .contains("passed left_out", "'two'", "cannot be cast", "1 passed, 1 failed")
        .doesNotContain("'abc'");
  }

  @Test
  void theTestsOfInitAndOfTheSampleWithThirtyTablesPass(@TempDir Path folder) throws IOException {
    SharedSpark.session();
    TestProject fresh = TestProject.offline(folder.resolve("a"));
    fresh.run("init").ok();
    assertThat(fresh.run("test").ok().out()).contains("1 passed");
    TestProject erp = TestProject.offline(folder.resolve("b")).copy("erp");
    assertThat(erp.run("test").ok().out()).contains("2 passed");
    erp.run("fmt", "--check").ok();
    assertThat(Compilation.of(erp.folder).model().entities().values())
        .filteredOn(entity -> entity.name().layer().equals("bronze"))
        .hasSize(30)
        .allSatisfy(entity -> assertThat(entity.columns()).hasSize(12));
    assertThat(
            Files.readAllLines(erp.folder.resolve("tables.lake")).size()
                + Files.readAllLines(erp.folder.resolve("tests.lake")).size())
        .isLessThanOrEqualTo(150);
  }
}
