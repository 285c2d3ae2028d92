package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaintainIT {
  @Test
  void filesAreCompactedAndVacuumedButNoneThatAStreamStillNeeds(@TempDir Path folder)
      throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .spec(
                """
        LAYER r PATH '{entity}' TBLPROPERTIES (delta.deletedFileRetentionDuration = 'interval 0 hours');
        ENTITY r.sales (day DATE, n INT) PARTITIONED BY (day) ZORDER BY (n);
        ENTITY r.copy CLUSTER BY (n) AS SELECT * FROM STREAM sales;
        """);
    String insert =
        "INSERT INTO r.sales SELECT /*+ COALESCE(1) */ * FROM VALUES (DATE '2025-01-01', 1), (DATE '2025-01-02', 2)";
    project.run("apply").ok();
    project.sql(insert);
    project.run("run").ok();
    project.sql(insert);

    assertThat(project.run("maintain", "r.sales", "--dry-run").ok().out())
        .contains(
            "OPTIMIZE r.sales ZORDER BY (n);",
            "2 of its 2 partitions are under 256 MB",
            "`CLUSTER BY (day)`")
        .containsPattern("r.sales +4 ")
        .doesNotContain("r.copy;");
    assertThat(project.run("maintain", "r.sales").ok().out())
        .containsPattern("r.sales +4 +2 ")
        .contains("VACUUM waits until r.copy");
    assertThat(dataFiles(project, "sales")).isEqualTo(6);

    project.run("run").ok();
    assertThat(project.run("maintain").ok().out()).containsPattern("r.copy +[2-4] +1 ");
    assertThat(dataFiles(project, "sales")).isEqualTo(2);
    project.sql(insert);
    project.run("run").ok();
    assertThat(project.rows("SELECT count(*), sum(n) FROM r.copy")).containsExactly("6,9");
  }

  private static long dataFiles(TestProject project, String table) throws IOException {
    try (Stream<Path> files = Files.walk(project.folder.resolve(".lakespec/local/data/" + table))) {
      return files
          .filter(file -> file.getFileName().toString().matches("part-.*\\.parquet"))
          .count();
    }
  }
}
