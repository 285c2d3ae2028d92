package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The generated pipelines sort rows as the runtime does. {@code MergeIT} compares that of the other
 * sample.
 */
class DltIT {
  @Test
  void theShopsDatasetsHaveTheRowsOfItsTables(@TempDir Path folder) throws IOException {
    TestProject project = SharedSpark.project(folder).copy("shop");
    project.run("up").ok();
    assertThat(DltPipeline.compare(project, "prod", "abfss://inbox@shop.dfs.core.windows.net"))
        .contains(
            "enriched.orders",
            "enriched.orders_error",
            "enriched.customers",
            "enriched.customers_error",
            "curated.daily_sales",
            "curated.best_days");
    assertThat(project.rows("SELECT order_id, _violations[0] FROM enriched.orders_error"))
        .containsExactlyInAnyOrder(
            "1004,positive_amount",
            "1008,amount_converts",
            "1010,ordered_at_converts",
            "1014,positive_amount");
    project.run("run", "-e", "prod").failed(1, "databricks bundle run load", "generated/prod/");
  }

  @Test
  void soHaveThoseOfEveryOtherKindOfLoad(@TempDir Path folder) throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .write("data/y2024/a+b/1.csv", "id,n\n1,5\n2,-1\n3,\n1,5\n")
            .spec(
                """
        LAKE l;
        ENVIRONMENT local (var.inbox = 'data');
        ENVIRONMENT prod (target = 'dlt', catalog = 'main', var.inbox = 's3://b/data');
        LAYER f FILES; LAYER r;
        ENTITY f.in (year INT, id STRING, n INT, shop STRING) FORMAT csv PARTITIONED BY PATTERN 'y{year}/{shop}' LOCATION '{inbox}';
        ENTITY r.flagged (CONSTRAINT c EXPECT (n > 0) ON VIOLATION QUARANTINE) QUARANTINE TO FLAG AS SELECT *, _metadata.file_name AS file FROM STREAM f.in;
        ENTITY r.split (id TINYINT, CONSTRAINT c EXPECT (id > 2) ON VIOLATION QUARANTINE) CONFORM QUARANTINE TO SPLIT AS SELECT id FROM flagged_error;
        ENTITY r.dropping (CONSTRAINT c EXPECT (n < 0) ON VIOLATION DROP ROW) AS SELECT n FROM flagged_input;
        ENTITY r.first MERGE BY (id) AS SELECT * FROM STREAM flagged;
        """);
    project.run("up").ok();
    assertThat(DltPipeline.compare(project, "prod", "s3://b/data"))
        .containsExactlyInAnyOrder(
            "r.flagged_input",
            "r.flagged",
            "r.flagged_error",
            "r.split",
            "r.split_error",
            "r.split_input",
            "r.dropping",
            "r.first");
    assertThat(project.rows("SELECT * FROM r.first")).containsExactly("2024,1,5,a+b,1.csv");
  }
}
