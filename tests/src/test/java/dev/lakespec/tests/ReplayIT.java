package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code REPAIR} and {@code replay}. */
class ReplayIT {
  private static final String LAKE =
      """
      LAYER f FILES; LAYER b; LAYER s;
      ENTITY f.in (id STRING, amount STRING, seq INT) FORMAT csv LOCATION 'in';
      ENTITY b.orders (id BIGINT, amount DECIMAL(9, 2), <repairs>
        CONSTRAINT positive EXPECT (amount > 0) ON VIOLATION QUARANTINE, CONSTRAINT real EXPECT (amount IS DISTINCT FROM 9.99) ON VIOLATION DROP ROW)
        CONFORM ON VIOLATION QUARANTINE MERGE BY (id) SEQUENCE BY (seq) AS SELECT * FROM STREAM f.in;
      ENTITY b.flagged (<repairs> CONSTRAINT plain EXPECT (amount RLIKE '^[0-9.]+$') ON VIOLATION QUARANTINE) QUARANTINE TO FLAG AS SELECT * FROM STREAM f.in;
      ENTITY s.copy AS SELECT id, amount FROM STREAM b.flagged;
      ENTITY s.errors AS SELECT id FROM STREAM b.orders_error;
      """;
  private static final String REPAIRS =
      """
      REPAIR comma WHEN (amount LIKE '%,%') SET amount = (replace(amount, ',', '.')),
      REPAIR fourth WHEN (id = '4' AND amount NOT LIKE '%,%') SET amount = ('49.00'), id = (id),
      """;
  private static final String ALL =
      """
      SELECT concat_ws('|', 'order', id, amount) FROM b.orders UNION ALL SELECT concat_ws('|', 'error', id, amount, _violations) FROM b.orders_error
      UNION ALL SELECT concat_ws('|', 'copy', id, amount) FROM s.copy UNION ALL SELECT concat_ws('|', 'flagged', id, amount) FROM b.flagged_error""";

  @Test
  @Slow("plays a long scenario")
  void rowsThatPassLeaveQuarantineOnceWhereverAReplayIsInterrupted(@TempDir Path folder)
      throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .spec(LAKE.replace("<repairs>", ""))
            .write(
                "in/1.csv",
                "id,amount,seq\n1,1.00,1\n1,\"1,50\",2\n3,\"-3,00\",1\n4,n/a,1\n5,\"9,99\",1\n");
    project.run("up").ok();
    project.write("in/2.csv", "id,amount,seq\n6,\"6,10\",1\n").run("run", "b.*").ok();
    project.spec(LAKE.replace("<repairs>", REPAIRS));
    JsonNode tried =
        project
            .run("replay", "b.orders", "--dry-run", "--format=json")
            .ok()
            .json()
            .at("/entities/0");
    assertThat(
            Stream.of(
                    "/rows", "/quarantined", "/dropped", "/repairs/0/changed", "/repairs/1/changed")
                .map(at -> tried.at(at).asInt()))
        .containsExactly(3, 1, 1, 4, 1);
    for (int changes = 1;
        project.with(Crash.afterChanges(changes)).run("replay").status() == 70;
        changes += Integer.getInteger("replay.stride", 4)) {
      assertThat(changes).isLessThan(12);
    }
    project.write("in/3.csv", "id,amount,seq\n7,\"7,70\",1\n8,\"x,y\",1\n");
    assertThat(project.run("run").ok().out()).containsPattern("b.orders +comma +2");
    assertThat(project.rows(ALL).stream().map(row -> row.replace("\"", "")))
        .containsExactlyInAnyOrder(
            "order|1|1.50",
            "order|4|49.00",
            "order|6|6.10",
            "order|7|7.70",
            "error|3|-3,00|positive",
            "error|8|x,y|amount_converts|positive",
            "copy|1|1.00",
            "copy|1|1.50",
            "copy|4|49.00",
            "copy|5|9.99",
            "copy|6|6.10",
            "copy|7|7.70",
            "flagged|3|-3,00",
            "flagged|8|x,y");
    assertThat(project.rows("SELECT id FROM s.errors"))
        .containsExactlyInAnyOrder("1", "3", "4", "5", "6", "8");
  }

  @Test
  void itRefusesRowsThatItCannotLoadRightly(@TempDir Path folder) throws IOException {
    String lake =
        """
        LAYER f FILES; LAYER b;
        ENTITY f.in (id INT, v STRING, w STRING) FORMAT csv LOCATION 'in';
        ENTITY b.grown (CONSTRAINT c EXPECT (v = 'ok') ON VIOLATION QUARANTINE) AS SELECT id, v FROM STREAM f.in;
        ENTITY b.snapshots (CONSTRAINT c EXPECT (v = 'ok') ON VIOLATION QUARANTINE) MERGE BY (id) SNAPSHOT BY (day) AS SELECT id, v, 1 AS day FROM f.in;
        """;
    TestProject project =
        SharedSpark.project(folder).spec(lake).write("in/1.csv", "id,v,w\n1,no,w\n");
    project.run("up").ok();
    project
        .spec(lake.replace("id, v FROM", "id, v, w FROM").replace("v = 'ok'", "true"))
        .run("apply")
        .ok();
    project
        .run("replay")
        .failed(
            1,
            "b.grown: its error table lacks the values of `w`",
            "b.snapshots: a row of a snapshot cannot be merged",
            "--full-refresh");
    assertThat(project.rows("SELECT id FROM b.grown UNION ALL SELECT id FROM b.snapshots"))
        .isEmpty();
  }
}
