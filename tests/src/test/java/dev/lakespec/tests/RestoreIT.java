package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.program.text.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code history} and {@code restore}. */
class RestoreIT {
  private static final String ALLOW = "--allow=data-loss,rewrite,relocate";
  private static final String LAKE =
      """
      LAYER f FILES; LAYER b; LAYER s;
      ENTITY f.in (id INT, v STRING, seq INT) FORMAT csv LOCATION 'in';
      ENTITY b.events (CONSTRAINT fine EXPECT (v <> 'bad') ON VIOLATION QUARANTINE) TBLPROPERTIES (delta.appendOnly = true) AS SELECT * FROM STREAM f.in;
      ENTITY s.latest MERGE BY (id) SEQUENCE BY (seq) AS SELECT * FROM STREAM b.events;
      ENTITY s.changes AS SELECT id, v FROM STREAM s.latest WITH (readChangeFeed = true) WHERE _change_type IN ('insert', 'update_postimage');
      ENTITY s.firsts AS SELECT DISTINCT id, t FROM (SELECT id, timestamp_seconds(seq * 10) AS t FROM STREAM b.events) WATERMARK t DELAY OF INTERVAL 1 SECOND;
      ENTITY s.total AS SELECT count(*) AS n FROM b.events;
      ASSERTION small CHECK ((SELECT max(id) FROM b.events) < 50);
      """;
  private static final String ALL =
      """
      SELECT concat_ws('|', 'event', id, v) FROM b.events UNION ALL SELECT concat_ws('|', 'error', id, v) FROM b.events_error
      UNION ALL SELECT concat_ws('|', 'latest', id, v) FROM s.latest UNION ALL SELECT concat_ws('|', 'change', id, v) FROM s.changes
      UNION ALL SELECT concat_ws('|', 'first', id) FROM s.firsts UNION ALL SELECT concat_ws('|', 'total', n) FROM s.total""";

  private static String run(TestProject project, String... selectors) {
    return project
        .run("run", Lists.plus(List.of(selectors), "--format=json").toArray(String[]::new))
        .ok()
        .json()
        .path("run_id")
        .asText();
  }

  private static String lastOf(TestProject project, String kind) {
    return project
        .run("history", "--format=json")
        .ok()
        .json()
        .path("runs")
        .valueStream()
        .filter(each -> each.path("kind").asText().equals(kind))
        .findFirst()
        .orElseThrow()
        .path("id")
        .asText();
  }

  /**
   * At the time that the lake goes back to, two streams are behind their sources, one of them in a
   * change feed.
   */
  @Test
  @Slow("plays a long scenario")
  void everyRowIsLoadedOnceAfterARestoreThatWasInterrupted(@TempDir Path folder)
      throws IOException {
    TestProject project =
        SharedSpark.project(folder).spec(LAKE).write("in/1.csv", "id,v,seq\n1,a,1\n");
    project.run("up").ok();
    run(project.write("in/2.csv", "id,v,seq\n2,b,2\n9,bad,2\n"), "b.events", "s.latest");
    project
        .write("in/3.csv", "id,v,seq\n1,wrong,3\n77,wrong,3\n8,bad,3\n")
        .write("in/4.csv", "id,v,seq\n4,gone,4\n");
    TestProject.Result wrong = project.run("run", "--format=json").ok();
    String id = wrong.json().path("run_id").asText();
    assertThat(wrong.json().at("/assertions/0/examples").toString())
        .isEqualTo("[{\"left_side\":77,\"right_side\":50}]");
    assertThat(wrong.err())
        .contains("lakespec restore --before " + id + " +b.events --allow data-loss");

    project.write("in/3.csv", "id,v,seq\n1,c,3\n3,c,3\n").delete("in/4.csv");
    assertThat(project.run("run", "b.events").ok().err())
        .contains(
            "in/3.csv has changed",
            "lakespec restore --before " + id + " b.events --allow data-loss");
    project
        .run("restore", "--before", id, ALLOW)
        .failed(1, "nothing was changed", "--without in/4.csv");
    project.run("restore", "--before", id, "--without=in/4.csv").failed(1, "add --allow data-loss");
    String[] restore = {"--before", id, "b.events", "--without=in/4.csv", ALLOW};
    int step = Integer.getInteger("restore.stride", 99);
    for (int changes = Math.min(step, 7);
        project.with(Crash.afterChanges(changes)).run("restore", restore).status() == 70;
        changes += step) {
      project
          .run("run")
          .failed(
              1,
              "a restore was interrupted",
              "restore --before " + id + " b.events --without in/4.csv");
    }
    assertThat(project.rows(ALL))
        .containsExactlyInAnyOrder(
            "event|1|a",
            "event|2|b",
            "error|9|bad",
            "latest|1|a",
            "latest|2|b",
            "change|1|a",
            "total|1");

    assertThat(project.run("run").ok().err()).doesNotContain("warning");
    assertThat(project.rows(ALL))
        .containsExactlyInAnyOrder(
            "event|1|a",
            "event|2|b",
            "event|1|c",
            "event|3|c",
            "error|9|bad",
            "latest|1|c",
            "latest|2|b",
            "latest|3|c",
            "change|1|a",
            "change|2|b",
            "change|1|c",
            "change|3|c",
            "first|1",
            "first|2",
            "total|4");
    project.assertNothingToPlan();
    project
        .run("restore", "--before", id, "s.latest", ALLOW)
        .failed(
            1,
            "s.latest: it would read rows of b.events again",
            "select the entity that it streams from too");
  }

  @Test
  @Slow("plays a long scenario")
  void definitionsGoBackButNotWhatATableRemembersOfSensitiveColumns(@TempDir Path folder)
      throws IOException {
    String before =
        """
        LAYER f FILES; LAYER b COMMENT 'Before';
        ENTITY f.in (id INT, mail STRING, note STRING) FORMAT csv LOCATION 'in';
        ENTITY b.people (n BIGINT GENERATED ALWAYS AS IDENTITY, id INT, mail STRING, note STRING) TBLPROPERTIES (delta.enableChangeDataFeed = true) AS SELECT * FROM STREAM f.in;
        ENTITY b.theirs (id INT);
        VIEW b.notes AS SELECT note FROM b.people;
        """;
    TestProject project =
        SharedSpark.project(folder).spec(before).write("in/1.csv", "id,mail,note\n1,a@x,one\n");
    project.run("up").ok();
    project
        .write("in/2.csv", "id,mail,note\n2,b@x,two\n")
        .spec(
            """
        LAYER f FILES; LAYER b COMMENT 'After'; LAYER c;
        ENTITY f.in (id INT, mail STRING, note STRING) FORMAT csv LOCATION 'in';
        ENTITY b.people (n BIGINT GENERATED ALWAYS AS IDENTITY, id BIGINT, email STRING SENSITIVE RENAMED FROM mail) CLUSTER BY (id)
          TBLPROPERTIES (delta.enableChangeDataFeed = true, delta.columnMapping.mode = 'name') AS SELECT id, mail AS email FROM STREAM f.in;
        ENTITY b.theirs (id INT);
        ENTITY c.ids LOCATION 'ids' AS SELECT id FROM STREAM b.people;
        VIEW b.notes AS SELECT id FROM c.ids;
        VIEW c.more AS SELECT 1 AS one;
        """)
        .run("up", ALLOW)
        .ok();
    project.sql("INSERT INTO b.theirs VALUES (5)", "DELETE FROM b.people WHERE id = 1");

    TestProject.Result restored =
        project.spec(before).run("restore", "--before", lastOf(project, "apply"), ALLOW).ok();
    assertThat(restored.err())
        .contains("b.theirs stays as it is", "b.people: what others wrote in version");
    assertThat(project.folder.resolve("ids")).doesNotExist();
    assertThat(project.rows("SHOW TBLPROPERTIES b.people ('lakespec.personal')").get(0))
        .contains("\"\"mail\"\",\"\"SENSITIVE");
    project.assertNothingToPlan();
    run(project);
    assertThat(
            project.rows(
                "SELECT concat_ws('|', id, mail, note, n > 2) FROM b.people UNION ALL SELECT note FROM b.notes UNION ALL SELECT string(id) FROM b.theirs"))
        .containsExactlyInAnyOrder("1|a@x|one|false", "2|b@x|two|true", "one", "two", "5");
  }

  @Test
  @Slow("plays a long scenario")
  void itRefusesToCrossWhatCannotBeUndone(@TempDir Path folder) throws IOException {
    String fixed =
        """
        LAYER f FILES; LAYER b;
        ENTITY f.in (id INT) FORMAT csv LOCATION 'in';
        ENTITY b.erased (id INT SUBJECT person);
        ENTITY b.vacuumed TBLPROPERTIES (delta.deletedFileRetentionDuration = 'interval 0 hours') AS SELECT * FROM f.in;
        """;
    TestProject project =
        SharedSpark.project(folder)
            .write("in/1.csv", "id\n1\n")
            .spec(
                fixed
                    + "ENTITY b.dropped (id INT); ENTITY b.old (id INT); ENTITY b.moved (id INT) LOCATION 'here';");
    project.run("up").ok();
    project
        .write("in/2.csv", "id\n2\n")
        .spec(
            fixed
                + "ENTITY b.new (id INT) RENAMED FROM b.old; ENTITY b.moved (id INT) LOCATION 'there';")
        .run("up", ALLOW)
        .ok();
    String id = lastOf(project, "apply");
    project.run("erase", "person", "7", ALLOW).failed(1, "may still be in");
    project.sql("VACUUM b.vacuumed");
    project
        .run("restore", "--before", id, ALLOW)
        .failed(
            1,
            "nothing was changed",
            "b.dropped: it has been dropped",
            "b.old: it has been renamed to b.new",
            "b.new: it has been renamed from b.old",
            "b.moved: it has been relocated",
            "b.erased: a person has been erased");
    project.run("restore", "--before", id, "b.vacuumed", ALLOW).failed(1, "have been vacuumed");
    project
        .run("restore", "--before", "7", ALLOW)
        .failed(1, "has no restore point `7`", "lakespec history");
  }
}
