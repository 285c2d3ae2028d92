package dev.lakespec.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakespec.cli.TestProject;
import dev.lakespec.program.sql.SqlFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Specs that {@code check} accepts, and that the engine could easily run otherwise or not at all.
 */
class AcceptedRunsIT {
  @TempDir Path parent;

  @Test
  void checksAndNamesMeanWhatTheyWereCheckedToMean() throws IOException {
    TestProject project =
        SharedSpark.project(parent)
            .write("users/1.csv", "id\n1\n2\n")
            .write("x/1.csv", "id\n10\n")
            .write("y/1.csv", "id\n20\n")
            .spec(
                """
                LAYER landing FILES; LAYER a FILES; LAYER a__b FILES; LAYER s;
                ENTITY landing.users (id INT) FORMAT csv LOCATION 'users';
                ENTITY a.b__c (id INT) FORMAT csv LOCATION 'x';
                ENTITY a__b.c (id INT) FORMAT csv LOCATION 'y';

                ENTITY s.users (
                  id INT, occurrences INT, day DATE, incoming STRUCT<id: INT>,
                  PRIMARY KEY (occurrences),
                  CONSTRAINT digit CHECK (nullif(id, 0) BETWEEN 0 AND 9),
                  CONSTRAINT past CHECK (day <= current_date),
                  CONSTRAINT own_field EXPECT (incoming.id = 7) ON VIOLATION DROP ROW,
                ) AS WITH r(n) AS (SELECT max(id) FROM landing.users)
                  SELECT n AS id, n AS occurrences, DATE '2020-01-01' AS day, named_struct('id', 7) AS incoming FROM r;

                ENTITY s.names AS
                  WITH landing__users AS (SELECT 99 AS id)
                  SELECT 'file set' AS what, sum(id) AS n FROM landing.users
                  UNION ALL SELECT 'cte', id FROM landing__users
                  UNION ALL SELECT 'two sets', x.id + y.id FROM a.b__c x, a__b.c y;

                ENTITY s.namesakes AS SELECT * FROM landing.users
                  WHERE EXISTS (SELECT 1 FROM s.users WHERE s.users.id = landing.users.id);

                ENTITY s.files AS SELECT id, substring_index(input_file_name(), '/', -2) AS file FROM STREAM landing.users;
                ENTITY s.starred AS SELECT *, _metadata.file_name FROM landing.users JOIN (SELECT 2 AS two) t ON id = two;
                """);
    project.run("up").ok();

    assertThat(project.rows("SELECT id FROM s.users")).containsExactly("2");
    assertThat(project.rows("SELECT * FROM s.names"))
        .containsExactlyInAnyOrder("file set,3", "cte,99", "two sets,30");
    assertThat(project.rows("SELECT * FROM s.namesakes")).containsExactly("2");
    assertThat(project.rows("SELECT * FROM s.files"))
        .containsExactlyInAnyOrder("1,users/1.csv", "2,users/1.csv");
    assertThat(project.rows("SELECT * FROM s.starred")).containsExactly("2,2,1.csv");
    project
        .run("sql", "INSERT INTO s.users VALUES (0, 0, DATE '2020-01-01', NULL)")
        .failed(1, "digit");
    project
        .run("sql", "INSERT INTO s.users VALUES (1, 0, DATE '9999-01-01', NULL)")
        .failed(1, "past");
    project.assertNothingToPlan();
  }

  @Test
  void anEmptyStringInAPartitionColumnIsNeverLostInSilence() throws IOException {
    TestProject project =
        SharedSpark.project(parent)
            .write("data/1.json", "{\"id\": 1, \"t\": \"ab\"}\n{\"id\": 2, \"t\": \"\"}\n")
            .spec(
                """
                LAYER f FILES; LAYER s;
                ENTITY f.p (id INT, t STRING) FORMAT json LOCATION 'data';
                ENTITY s.recomputed PARTITIONED BY (t) AS SELECT * FROM f.p;
                ENTITY s.generated (t STRING, initial STRING GENERATED ALWAYS AS (substr(t, 1, 1)))
                  PARTITIONED BY (initial) AS SELECT t FROM STREAM f.p;
                ENTITY s.required (id INT, t STRING NOT NULL) PARTITIONED BY (t)
                  CONFORM ON VIOLATION QUARANTINE AS SELECT * FROM f.p;
                ENTITY s.keyed PARTITIONED BY (t) MERGE BY (t, id) AS SELECT * FROM STREAM f.p;
                """);
    String said = ": Delta stores an empty string in the partition column ";

    TestProject.Result result =
        project
            .run("up")
            .failed(
                1,
                "warning: s.recomputed" + said + "`t`",
                "warning: s.generated" + said + "`initial`",
                "warning: s.keyed" + said + "`t`",
                "error: s.keyed: the expectation `t_not_null` is violated by 1 row",
                "nullif(t, '')");

    assertThat(result.err()).doesNotContain("s.required" + said, "SEQUENCE BY");
    assertThat(project.rows("SELECT id, t IS NULL FROM s.recomputed"))
        .containsExactlyInAnyOrder("1,false", "2,true");
    assertThat(project.rows("SELECT id, length(t) FROM s.required_error")).containsExactly("2,0");
  }

  /** Just over the width at which chains give way to flat SQL, since 2,000 columns take minutes. */
  @Test
  void aWideHistoryIsLoadedWithNoLongChain() throws IOException {
    String header = "id,seq," + wide(at -> "c" + at) + "\n";
    TestProject project =
        SharedSpark.project(parent)
            .write(
                "data/1.csv", header + event(1, "1") + event(2, "1") + event(4, "") + event(5, "x"))
            .spec(
                """
                LAYER f FILES; LAYER s;
                ENTITY f.w (id INT, seq INT, %s) FORMAT csv LOCATION 'data';
                ENTITY s.h (id INT, %s) CONFORM ON VIOLATION QUARANTINE
                  MERGE BY (id) SEQUENCE BY (seq) HISTORY AS SELECT * FROM STREAM f.w;
                ENTITY s.first (id INT, seq INT, %2$s) CONFORM ON VIOLATION DROP ROW MERGE BY (id) AS SELECT * FROM STREAM f.w;
                ENTITY s.none (id INT, seq INT, %2$s) CONFORM ON VIOLATION DROP ROW AS SELECT * FROM f.w WHERE false;
                """
                    .formatted(wide(at -> "c" + at + " STRING"), wide(at -> "c" + at + " INT")));
    project.run("up").ok();

    assertThat(
            project.rows("SELECT coalesce(c100, -1), __START_AT, coalesce(__END_AT, -1) FROM s.h"))
        .containsExactlyInAnyOrder("1,1,4", "-1,4,-1");
    assertThat(project.rows("SELECT seq FROM s.h_error")).containsExactly("5");
    assertThat(project.rows("SELECT seq, c100 FROM s.first")).containsExactly("1,1");
    assertThat(project.rows("SELECT id FROM s.none")).isEmpty();
    try (var files = Files.walk(project.folder.resolve("generated"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".sql")).toList()) {
        assertThat(Files.readAllLines(file))
            .filteredOn(line -> line.strip().startsWith("OR "))
            .hasSizeLessThan(10);
      }
    }
  }

  private static String wide(IntFunction<String> item) {
    return IntStream.rangeClosed(0, SqlFormat.MANY_COLUMNS).mapToObj(item).collect(joining(","));
  }

  private static String event(int sequence, String last) {
    return "1," + sequence + "," + wide(at -> at == 100 ? last : "0") + "\n";
  }

  @Test
  void aTaskThatOverflowsItsStackFailsWithoutEndingTheProcess() {
    JavaSparkContext context =
        JavaSparkContext.fromSparkContext(SharedSpark.session().sparkContext());
    assertThatThrownBy(
            () ->
                context
                    .parallelize(List.of(1), 1)
                    .foreach(
                        row -> {
                          throw new StackOverflowError();
                        }))
        .hasRootCauseInstanceOf(StackOverflowError.class);
    assertThat(context.parallelize(List.of(1, 2)).count()).isEqualTo(2);
  }
}
