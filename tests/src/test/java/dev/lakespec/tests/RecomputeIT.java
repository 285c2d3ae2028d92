package dev.lakespec.tests;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.program.text.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A recomputed entity is left alone or replaced in part, and still equals a whole recompute. */
class RecomputeIT {
  @TempDir Path folder;

  /** The notes of a run, and the number of rows, for each entity. */
  private static Map<String, String> run(TestProject project, String... arguments) {
    return project
        .run("run", Lists.plus(List.of(arguments), "--format=json").toArray(String[]::new))
        .ok()
        .json()
        .get("entities")
        .valueStream()
        .collect(
            toMap(
                entity -> entity.get("name").asText(),
                entity -> entity.get("rows") + " " + entity.path("notes")));
  }

  @Test
  @Slow("plays a long scenario")
  void onlyWhatIsOutOfDateIsRecomputed() throws IOException {
    String spec =
        """
        LAYER f FILES; LAYER r;
        ENTITY f.codes (c INT) FORMAT csv LOCATION 'codes';
        ENTITY r.t (id INT SUBJECT person, c INT);
        VIEW r.v AS SELECT * FROM t WHERE id > 0;
        ENTITY r.known AS SELECT id FROM v JOIN f.codes USING (c);
        ENTITY r.each REFRESH BY (id) AS SELECT id, count(*) AS n FROM v GROUP BY id;
        ENTITY r.clock AS SELECT current_date AS day;
        """;
    TestProject project = SharedSpark.project(folder).spec(spec).write("codes/1.csv", "c\n1\n");
    project.run("up").ok();
    project.sql("INSERT INTO r.t VALUES (1, 1), (2, 2), (7654321, 1)");
    assertThat(run(project))
        .containsEntry("r.known", "2 []")
        .containsEntry("r.each", "3 [\"recomputed only the rows of 3 changed values of id\"]");
    project.sql("OPTIMIZE r.t", "ALTER TABLE r.known SET TBLPROPERTIES (a = 'b')");
    String alone = "0 [\"left alone, since nothing that it depends on has changed\"]";
    assertThat(run(project))
        .isEqualTo(Map.of("r.known", alone, "r.each", alone, "r.clock", "1 []"));

    project.write("codes/2.csv", "c\n2\n").sql("DELETE FROM r.each WHERE id = 1");
    assertThat(run(project))
        .containsEntry("r.known", "3 []")
        .containsEntry(
            "r.each", "3 [\"recomputed whole, since r.each was last changed by another DELETE\"]");
    project.spec(spec.replace("id > 0", "id > 1")).run("apply").ok();
    assertThat(run(project, "r.each").get("r.each"))
        .startsWith("2 ")
        .contains("its query, its rules or a setting has changed");
    assertThat(run(project, "r.each", "--full-refresh").get("r.each")).startsWith("2 ");

    assertThat(project.run("erase", "person", "7654321", "--allow=data-loss").out())
        .doesNotContain("Delta log of r.each");
    assertThat(run(project).get("r.each"))
        .isEqualTo("1 [\"recomputed whole, since an erasure changed it\"]");
    assertThat(project.rows("SELECT id FROM r.known UNION ALL SELECT id FROM r.each"))
        .containsExactly("2", "2");

    project.sql(
        "ALTER TABLE r.t SET TBLPROPERTIES (delta.enableChangeDataFeed = false)",
        "INSERT INTO r.t VALUES (3, 1)",
        "ALTER TABLE r.t SET TBLPROPERTIES (delta.enableChangeDataFeed = true)");
    assertThat(run(project, "r.each").get("r.each"))
        .startsWith("2 ")
        .contains("recomputed whole, since the changes of r.t cannot be followed");

    project.sql("INSERT INTO r.t SELECT id * 2, 1 FROM range(1, 61)");
    assertThat(run(project, "r.each").get("r.each"))
        .isEqualTo("60 [\"recomputed only the rows of 60 changed values of id\"]");
    assertThat(project.rows("SELECT count(*), sum(n) FROM r.each")).containsExactly("61,62");
  }

  @Test
  @Slow("plays random changes")
  void refreshByEqualsAWholeRecomputeAfterRandomChangesAndCrashes() throws IOException {
    String daily =
        "SELECT to_date(o.at) AS day, c.country, sum(o.n) AS n FROM o LEFT JOIN c USING (c) GROUP BY ALL";
    String paired =
        "SELECT c, k, o.n + b.n AS n FROM (SELECT c, n, string(id % 2) AS k FROM o UNION ALL SELECT c, n, NULL FROM b) o JOIN (SELECT c, max(n) AS n FROM b GROUP BY c) b USING (c)";
    TestProject project =
        SharedSpark.project(folder)
            .spec(
                """
        LAYER r;
        ENTITY r.o (id INT, c INT, at TIMESTAMP, n INT); ENTITY r.c (c INT, country STRING); ENTITY r.b (c INT, n INT);
        ENTITY r.daily (CONSTRAINT small EXPECT (n < 12) ON VIOLATION QUARANTINE) REFRESH BY (day) PARTITIONED BY (day) AS %s;
        ENTITY r.parts REFRESH BY (k) PARTITIONED BY (k) AS SELECT element_at(array('', NULL, 'a'), c + 1) AS k, id FROM o;
        ENTITY r.paired REFRESH BY (c) AS %s;
        """
                    .formatted(daily, paired));
    project.run("apply").ok();
    Random random = new Random(Long.getLong("refresh.seed", 16));
    SparkSession spark = SharedSpark.session();
    spark.sql("INSERT INTO r.c VALUES (1, 'NO'), (2, 'SE')");
    spark.sql("INSERT INTO r.b VALUES (0, 1), (1, 2), (2, 3)");
    spark.sql("INSERT INTO r.o VALUES " + rows(random, 12));
    project.run("run").ok();
    List<String> notes = new ArrayList<>();
    for (int round = 0; round < Integer.getInteger("refresh.rounds", 3); round++) {
      spark.sql(change(random));
      if (round % 2 == 0) {
        spark.sql("UPDATE r.o SET n = 13 - n WHERE id % 3 = " + random.nextInt(3));
        assertThat(project.with(Crash.afterWrites(1)).run("run").status()).isEqualTo(70);
      }
      spark.sql(change(random));
      notes.addAll(run(project).values());
      for (Map.Entry<String, String> pair :
          Map.of(
                  "SELECT * FROM r.daily",
                  "SELECT * FROM (" + daily + ") WHERE n < 12",
                  "SELECT day, country, n FROM r.daily_error",
                  "SELECT * FROM (" + daily + ") WHERE n >= 12",
                  "SELECT * FROM r.parts",
                  "SELECT IF(c = 2, 'a', NULL), id FROM o",
                  "SELECT * FROM r.paired",
                  paired)
              .entrySet()) {
        assertThat(spark.sql(pair.getKey()).collectAsList())
            .as(pair.getKey() + " in round " + round)
            .containsExactlyInAnyOrderElementsOf(
                spark
                    .sql(pair.getValue().replaceAll("(FROM|JOIN) ([ocb])\\b", "$1 r.$2"))
                    .collectAsList());
      }
    }
    assertThat(notes).anyMatch(note -> note.contains("recomputed only"));
  }

  private static String change(Random random) {
    return switch (random.nextInt(7)) {
      case 0, 1 -> "INSERT INTO r.o VALUES " + rows(random, 2);
      case 2 ->
          "UPDATE r.o SET at = "
              + time(random)
              + ", c = "
              + random.nextInt(3)
              + " WHERE id % 4 = "
              + random.nextInt(4);
      case 3 -> "DELETE FROM r.o WHERE id % 5 = " + random.nextInt(5);
      case 4 -> "DELETE FROM r.o WHERE to_date(at) <=> to_date(" + time(random) + ")";
      case 5 ->
          "UPDATE r.b SET n = n + 1, c = " + random.nextInt(3) + " WHERE c = " + random.nextInt(3);
      default -> "UPDATE r.c SET country = 'x" + random.nextInt(2) + "' WHERE c = 1";
    };
  }

  private static String rows(Random random, int count) {
    return IntStream.range(0, count)
        .mapToObj(
            any ->
                "(%d, %d, %s, %d)"
                    .formatted(
                        random.nextInt(20), random.nextInt(3), time(random), random.nextInt(13)))
        .collect(joining(", "));
  }

  private static String time(Random random) {
    int day = random.nextInt(5);
    return day == 0
        ? "CAST(NULL AS TIMESTAMP)"
        : "TIMESTAMP '2025-01-0" + day + " 1" + random.nextInt(9) + ":00:00'";
  }
}
