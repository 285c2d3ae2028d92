package dev.lakespec.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.program.names.EntityName;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathsTest {
  @ParameterizedTest
  @CsvSource({
    "landing, clicks, landing/telemetry/web/shop/clicks/0/full/hive",
    "raw, clicks, raw/telemetry/web/shop/clicks/2/full/all",
    "raw, clicks_error, raw/telemetry/web/shop/clicks/2/error/hive",
    "enriched, joined, enriched/telemetry/web/shop/joined/0",
    "curated, report, curated/sales/report/0/sensitive",
    "development, trial, eu/development/trial"
  })
  void variablesComeFromClausesInputsAndTheEnvironment(String layer, String name, String path) {
    Compilation project =
        Specs.valid(
            """
        IMPORT std.caf;
        ENVIRONMENT local (root = 's3://lake/', var.region = 'eu');
        LAYER development PATH '{region}/{layer}/{entity}';
        SOURCE web TYPE telemetry;
        SOURCE erp TYPE transactional;
        ENTITY landing.Clicks (a INT) SOURCE web APPLICATION Shop LOADING full FORMAT json;
        ENTITY raw.clicks (CONSTRAINT c EXPECT (a > 0) ON VIOLATION QUARANTINE) VERSION 2 AS SELECT * FROM STREAM landing.clicks;
        ENTITY raw.orders (a INT) SOURCE erp;
        ENTITY enriched.joined AS SELECT a FROM STREAM raw.clicks JOIN raw.orders USING (a);
        ENTITY curated.report GROUP sales CONFIDENTIALITY sensitive AS SELECT * FROM enriched.joined;
        ENTITY development.trial AS SELECT * FROM raw.clicks_error;
        """);
    assertThat(
            project
                .deployment(project.environments().get(0))
                .orElseThrow()
                .locationOf(new EntityName(layer, name)))
        .isEqualTo("s3://lake/" + path);
  }
}
