package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several queries feed one entity, and come and go without a row being lost or loaded twice. */
class FlowIT {
  private static final String HEAD =
      """
      LAYER f FILES; LAYER r;
      ENTITY f.eu (id STRING, n INT) FORMAT csv LOCATION 'eu';
      ENTITY r.us (id STRING SUBJECT person, n INT);
      """;
  private static final String ENTITY =
      "ENTITY r.all (id INT SUBJECT person, n INT) CONFORM ON VIOLATION QUARANTINE";
  private static final String EU = " AS SELECT * FROM STREAM f.eu;\n";
  private static final String US = " AS SELECT n, id FROM STREAM us;\n";
  private static final String ONCE =
      "FLOW old INTO r.all ONCE AS SELECT * FROM VALUES ('9', 9), ('bad', 0) t (id, n);\n";

  @TempDir Path folder;

  @Test
  @Slow("plays a long scenario")
  void flowsAreAddedRenamedAndRemovedWithoutARefresh() throws IOException {
    TestProject project =
        SharedSpark.project(folder).spec(HEAD + ENTITY + EU).write("eu/1.csv", "id,n\n1,1\n");
    project.run("up").ok();
    project.sql("INSERT INTO r.us VALUES ('2', 2), ('7', 7)");
    assertThat(
            project
                .spec(HEAD + ENTITY + EU + ONCE + "FLOW us INTO r.all" + US)
                .run("apply")
                .ok()
                .out())
        .contains("add the flow `old`; add the flow `us`")
        .doesNotContain("refresh");
    assertThat(project.with(Crash.afterWrites(1)).run("run").status()).isEqualTo(70);
    project.run("run").ok();
    assertThat(project.run("erase", "person", "7", "--allow=data-loss").out())
        .containsPattern("r.all +\\D*1\\b");

    project
        .spec(HEAD + ENTITY + ";" + ONCE + "FLOW eu INTO r.all" + EU)
        .run("plan")
        .failed(1, "the flow `eu` would load every row of", "RENAMED FROM");
    String renamed =
        HEAD
            + ENTITY.replace("r.all", "r.every")
            + " PARTITIONED BY (n) RENAMED FROM all;"
            + ONCE.replace("r.all", "r.every");
    project
        .spec(renamed + "FLOW eu INTO r.every RENAMED FROM r.every" + EU)
        .run("apply", "--allow=rewrite")
        .ok();
    assertThat(project.spec(renamed + "FLOW eu INTO r.every" + EU).run("plan").ok().out())
        .startsWith("No table or view changes.");
    project.write("eu/2.csv", "id,n\n3,3\n").sql("INSERT INTO r.us VALUES ('4', 4)");
    project.run("run").ok();
    assertThat(project.rows("SELECT id FROM r.every"))
        .containsExactlyInAnyOrder("1", "2", "3", "9");

    // The table remembers a flow that an earlier plan removed.
    project
        .spec(renamed + "FLOW eu INTO r.every" + EU + "FLOW west INTO r.every" + US)
        .run("plan")
        .failed(1, "RENAMED FROM us");
    project
        .spec(renamed + "FLOW eu INTO r.every" + EU + "FLOW west INTO r.every RENAMED FROM us" + US)
        .run("up")
        .ok();
    List<String> all = List.of("1", "2", "3", "4", "9");
    assertThat(project.rows("SELECT id FROM r.every")).containsExactlyInAnyOrderElementsOf(all);
    assertThat(project.rows("SELECT id FROM r.every_error")).containsExactly("bad");

    project.delete(".lakespec/local/data/_lakespec/checkpoints/r/every.flows");
    project.run("run").failed(1, "the checkpoints of its flows", "--full-refresh");
    project.run("run", "--full-refresh", "--allow=data-loss").ok();
    assertThat(project.rows("SELECT id FROM r.every")).containsExactlyInAnyOrderElementsOf(all);
    project.assertNothingToPlan();
  }

  @Test
  void flowsShareAMergeAndReadsTakeOptions() throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .spec(
                HEAD
                    + """
        PRIVATE VIEW r.fresh AS SELECT * FROM STREAM f.eu WITH (includeExistingFiles = false, maxFilesPerTrigger = 1);
        ENTITY r.latest (id STRING, n INT) MERGE BY (id) SEQUENCE BY (n);
        FLOW eu INTO r.latest AS SELECT * FROM STREAM fresh;
        FLOW us INTO r.latest AS SELECT * FROM STREAM us WITH (startingVersion = 2);
        """)
            .write("eu/1.csv", "id,n\nold,1\n");
    project.run("apply").ok();
    project.sql(
        "INSERT INTO r.us VALUES ('skipped', 1)", "INSERT INTO r.us VALUES ('a', 5), ('b', 1)");
    project.run("run").ok();
    project.write("eu/2.csv", "id,n\na,4\n").write("eu/3.csv", "id,n\nb,2\n").run("run").ok();
    assertThat(project.rows("SELECT * FROM r.latest")).containsExactlyInAnyOrder("a,5", "b,2");
    assertThat(project.run("sql", "DESCRIBE HISTORY r.latest", "--format=csv").out())
        .containsPattern("batch 1 of stream \\S+ for the flow eu");
  }

  @Test
  @Slow("plays a long scenario")
  void theWarehouseSampleTakesItsSecondDelivery() throws IOException {
    TestProject project = SharedSpark.project(folder).copy("warehouse");
    project.run("up").ok();
    FileUtils.copyDirectory(
        project.folder.resolve("later").toFile(), project.folder.resolve("data").toFile());
    assertThat(project.run("run").ok().err())
        .contains("silver.daily_sales: recomputed only the rows of 1 changed value of day");
    assertThat(project.rows("SELECT * FROM silver.daily_sales"))
        .containsExactlyInAnyOrder(
            "2025-02-28,tea,1,40.00",
            "2025-03-01,tea,3,18.00",
            "2025-03-02,mug,1,12.00",
            "2025-03-02,pot,1,29.90");
    assertThat(project.rows("SELECT * FROM bronze.products"))
        .containsExactlyInAnyOrder(
            "tea,food,2025-03-01,2025-03-02",
            "tea,drinks,2025-03-02,",
            "mug,kitchen,2025-03-01,",
            "pot,kitchen,2025-03-01,2025-03-02",
            "jam,food,2025-03-02,");
  }
}
