package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.cli.TestProject;
import dev.lakespec.program.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads from real files into real Delta tables. */
class LoadIT {
  private static final String FILES =
      "LAYER f FILES; LAYER r PATH 'r/{entity}'; ENTITY f.in (id INT, amount INT) FORMAT csv LOCATION 'in';\n";

  private TestProject project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    project = SharedSpark.project(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"STREAM", ""})
  void everyRowIsKeptQuarantinedOrDropped(String stream) throws IOException {
    project
        .write("in/1.csv", "id,amount\n1,5\n2,-1\n3,\n104,5\n105,-1\n6,500\n")
        .spec(
            FILES
                + """
        ENTITY r.t (
          id BIGINT, amount BIGINT,
          CONSTRAINT positive EXPECT (amount > 0) ON VIOLATION QUARANTINE,
          CONSTRAINT real EXPECT (id < 100) ON VIOLATION DROP ROW,
          CONSTRAINT small EXPECT (amount * 1000000000 < 100000000000),
          CONSTRAINT from_a_file EXPECT (file LIKE '%.csv') ON VIOLATION FAIL UPDATE
        ) AS SELECT *, _metadata.file_name AS file FROM @ f.in;
        """
                    .replace("@", stream))
        .run("apply")
        .ok();
    JsonNode entity = project.run("run", "--format=json").ok().json().at("/entities/0");
    assertThat(Stream.of("rows", "quarantined", "dropped").map(key -> entity.get(key).asInt()))
        .containsExactly(2, 3, 1);
    assertThat(Json.line(entity.at("/expectations/0")))
        .isEqualTo("{\"name\":\"positive\",\"passed\":3,\"failed\":2,\"null\":1}");

    project.write("in/older/2.csv", "id,amount\n7,1\n8,0\n");
    Files.setLastModifiedTime(
        project.folder.resolve("in/older/2.csv"),
        FileTime.from(Instant.parse("2001-01-01T00:00:00Z")));
    project.run("run").ok();
    assertThat(project.rows("SELECT id FROM r.t")).containsExactlyInAnyOrder("1", "6", "7");
    assertThat(
            project.rows(
                "SELECT id, file, array_join(_violations, ' ') FROM r.t_error WHERE _rejected_at IS NOT NULL"))
        .containsExactlyInAnyOrder(
            "2,1.csv,positive",
            "3,1.csv,positive small",
            "105,1.csv,positive real",
            "8,2.csv,positive");
  }

  @Test
  void aFailedBatchWritesNothingAndSkipsOnlyItsReaders() throws IOException {
    project
        .write("in/1.csv", "id,amount\n1,-1\n,4242\n")
        .spec(
            FILES
                + """
        ENTITY r.t (
          CONSTRAINT positive EXPECT (amount > 0) ON VIOLATION QUARANTINE,
          CONSTRAINT has_id EXPECT (id > 0) ON VIOLATION FAIL UPDATE
        ) AS SELECT * FROM STREAM f.in;
        VIEW r.v AS SELECT * FROM t;
        ENTITY r.reader AS SELECT count(*) AS n FROM v;
        ENTITY r.apart AS SELECT 1 AS n;
        """)
        .run("apply")
        .ok();
    JsonNode report =
        project
            .run("run", "--format=json")
            .failed(1, "r.t", "`has_id` is violated by 1 row", "4242")
            .json();
    assertThat(report.findValuesAsText("status")).containsExactly("ok", "failed", "skipped");
    assertThat(project.rows("SELECT id FROM r.t UNION ALL SELECT id FROM r.t_error")).isEmpty();

    project.write("in/1.csv", "id,amount\n1,-1\n2,4242\n");
    assertThat(project.run("run", "r.t+", "--format=json").ok().json().findValuesAsText("status"))
        .containsExactly("ok", "ok");
    assertThat(project.rows("SELECT * FROM r.t, r.reader")).containsExactly("2,4242,1");
  }

  @Test
  void aBatchThatIsTriedAgainIsWrittenOnce() throws IOException {
    project
        .write("in/1.csv", "id,amount\n1,1\n2,-1\n")
        .spec(
            FILES
                + "ENTITY r.t (CONSTRAINT c EXPECT (amount > 0) ON VIOLATION QUARANTINE) AS SELECT * FROM STREAM f.in")
        .run("up")
        .ok();
    // As after a crash between the writes and the checkpoint's commit.
    project.delete(".lakespec/local/data/_lakespec/checkpoints/r/t/commits");
    project.run("run").ok();
    assertThat(project.rows("SELECT id FROM r.t UNION ALL SELECT id FROM r.t_error"))
        .containsExactlyInAnyOrder("1", "2");

    project.delete(".lakespec/local/data/_lakespec/checkpoints");
    project.run("run").failed(1, "checkpoint", "is missing");
    assertThat(project.rows("SELECT id FROM r.t")).containsExactly("1");
  }

  @Test
  void jsonParquetAndPartitionFoldersLoad() throws IOException {
    project
        .write("j/a.json", "{\"id\": 1, \"tags\": {\"k\": [\"00123\"]}}\n")
        .write("c/a.txt", "1;\"x;\"\"y\"\"\nz\\\"\n")
        .write("c/skipped.md", "no");
    SharedSpark.session()
        .sql("SELECT 1 AS id, DATE '2024-01-02' AS day, 'p' AS name")
        .write()
        .partitionBy("day")
        .parquet(project.folder.resolve("p").toString());
    project.spec(
        """
        LAYER f FILES; LAYER r;
        ENTITY f.j (id INT, tags MAP<STRING, ARRAY<STRING>>) FORMAT json LOCATION 'j';
        ENTITY f.p (day DATE, id INT, name STRING) FORMAT parquet PARTITIONED BY (day) LOCATION 'p';
        ENTITY f.c (id INT, text STRING) FORMAT csv OPTIONS (delimiter = ';', header = false, pathGlobFilter = '*.txt') LOCATION 'c';
        ENTITY f.missing (id INT) FORMAT csv LOCATION 'missing';
        ENTITY r.t AS
        SELECT * EXCEPT (j.id, c.id), p._metadata.file_name LIKE '%.parquet' AS from_parquet
        FROM STREAM f.p JOIN f.j ON j.id = p.id JOIN f.c ON c.id = p.id ANTI JOIN f.missing m ON m.id = p.id;
        ENTITY r.nothing AS SELECT * FROM STREAM f.missing;
        """);
    assertThat(project.run("up").ok().err())
        .contains("f.missing has no files: missing does not exist");
    assertThat(project.run("sql", "--format=json", "SELECT * FROM r.t").out().replace('"', '\''))
        .isEqualTo(
            "{'day':'2024-01-02','id':1,'name':'p','tags':{'k':['00123']},'text':'x;\\'y\\'\\nz\\\\','from_parquet':true}\n");
    project.write("missing/late.csv", "id\n9\n").run("run", "r.nothing").ok();
    assertThat(project.rows("SELECT * FROM r.nothing")).containsExactly("9");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id,amount\n1,lots\n", "id,amount\n1,2,3\n", "id,price\n1,2\n"})
  void aFileThatDoesNotFitFailsByName(String content) throws IOException {
    project
        .write("in/bad one.csv", content)
        .spec(FILES + "ENTITY r.t AS SELECT * FROM STREAM f.in")
        .run("up")
        .failed(1, "r.t", "in/bad one.csv");
    assertThat(project.rows("SELECT * FROM r.t")).isEmpty();
  }

  @Test
  void auditChecksWhatOthersWrote() throws IOException {
    project.spec(
        "LAYER r; ENTITY r.t (a INT, CONSTRAINT usual EXPECT (a < 9), CONSTRAINT positive EXPECT (a > 0) ON VIOLATION DROP ROW)");
    project.run("run").failed(1, "lakespec apply");
    project.run("apply").ok();
    project
        .runWithInput(
            "INSERT INTO r.t VALUES (1); -- ; not a statement\nINSERT INTO r.t VALUES (length(';;;;;;;;;;'));",
            "sql")
        .ok();
    assertThat(project.run("audit").ok().out()).containsPattern("usual +keep +1 +1 +0\n");
    project.sql("INSERT INTO r.t VALUES (NULL)");
    JsonNode entity =
        project.run("audit", "--format=json").failed(1, "`positive`").json().at("/entities/0");
    assertThat(
            Stream.of("/status", "/rows", "/expectations/1/null")
                .map(key -> entity.at(key).asText()))
        .containsExactly("failed", "3", "1");
  }

  @Test
  void aRecomputedEntityIsReplacedWholeAndStaysClustered() throws IOException {
    project
        .write("in/1.csv", "id,amount\n1,1\n")
        .spec(FILES + "ENTITY r.t CLUSTER BY (id) AS SELECT * FROM f.in")
        .run("up")
        .ok();
    project.write("in/1.csv", "id,amount\n2,2\n").run("run").ok();
    assertThat(project.rows("SELECT id FROM r.t")).containsExactly("2");
    project.write("in/1.csv", "id,amount\n").run("run").ok();
    assertThat(project.rows("SELECT id FROM r.t")).isEmpty();
    project.assertNothingToPlan();
  }

  @Test
  void aWindowIsWrittenOnceItsWatermarkHasPassed() throws IOException {
    project
        .write("in/1.csv", "id,amount\n0,5\n60,6\n99999,7\n")
        .spec(
            FILES
                + """
        ENTITY r.t AS
        SELECT window.start, sum(doc:amount::int) AS total
        FROM (SELECT timestamp_seconds(id) AS at, to_variant_object(struct(amount)) AS doc FROM STREAM f.in) WATERMARK at DELAY OF INTERVAL 1 MINUTE
        GROUP BY window(at, '1 hour');
        """)
        .run("up")
        .ok();
    assertThat(project.rows("SELECT * FROM r.t")).containsExactly("1970-01-01T00:00:00Z,11");
  }

  @Test
  void aHiddenColumnAfterAStarIsSelectedOnce() throws IOException {
    project
        .write("in/a.csv", "id\n1\n")
        .spec(
            """
        LAYER f FILES; LAYER r;
        ENTITY f.in (id INT) FORMAT csv LOCATION 'in';
        ENTITY r.t AS SELECT *, _rescued_data, _metadata.file_name AS file FROM STREAM f.in AS e -- note
        ;
        """)
        .run("up")
        .ok();
    assertThat(project.rows("SELECT * FROM r.t")).containsExactly("1,,a.csv");
    assertThat(project.folder.resolve("generated/local/load/r/t.sql"))
        .content()
        .contains("SELECT * EXCEPT (_metadata), _metadata.file_name AS file");
  }
}
