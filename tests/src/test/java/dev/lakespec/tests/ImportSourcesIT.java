package dev.lakespec.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.testing.TestResult;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.types.Column;
import dev.lakespec.runtime.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Imported files and pipelines, loaded on Delta. */
class ImportSourcesIT {
  /**
   * The sample's own spec runs in the sandbox of unit tests, and the imported one on Delta. So this
   * also shows that the sandbox gives the rows that Delta does.
   */
  @ParameterizedTest
  @CsvSource({
    "shop, prod, abfss://inbox@shop.dfs.core.windows.net, landing.orders=data/orders landing.customers=data/customers",
    "cdc, pipeline, s3://cdc/data, landing.customer_events=data",
    "privacy, pipeline, s3://privacy/data, landing.members=data",
    "warehouse, pipeline, s3://warehouse/data, landing.web_sales=data/web landing.shop_sales=data/shops"
  })
  @Slow("plays a long scenario")
  void aSamplesPipelineGivesItsColumnsAndRowsAgain(
      String sample, String environment, String inbox, String inputs, @TempDir Path folder)
      throws IOException {
    TestProject original = TestProject.offline(folder.resolve("original")).copy(sample);
    TestProject imported = SharedSpark.project(folder.resolve("imported"));
    assertThat(
            imported
                .run("import", original.folder + "/generated/" + environment + "/dlt")
                .ok()
                .err())
        .doesNotContain("does not pass");
    for (java.io.File spec :
        FileUtils.listFiles(imported.folder.resolve("landing").toFile(), null, false)) {
      Files.writeString(spec.toPath(), Files.readString(spec.toPath()).replace(inbox, "data"));
    }
    FileUtils.copyDirectory(
        original.folder.resolve("data").toFile(), imported.folder.resolve("data").toFile());
    imported.run("up").ok();

    Model now = Compilation.of(imported.folder).model();
    Model before = Compilation.of(original.folder).model();
    Map<EntityName, String> compared = new LinkedHashMap<>();
    for (Entity entity : before.entities().values()) {
      // Python takes the snapshots of a pipeline, and only SQL is imported.
      if (entity.query() != null && !entity.loading().mode().takesSnapshots()) {
        for (EntityName table :
            entity.has(Companion.ERROR)
                ? List.of(entity.name(), Companion.ERROR.of(entity.name()))
                : List.of(entity.name())) {
          assertThat(now.entities().get(table).columns()).isEqualTo(entity.columnsOf(table));
          compared.put(
              table,
              Quote.names(
                  Column.names(entity.columnsOf(table)).stream()
                      .filter(name -> !name.equals("_rejected_at"))
                      .toList()));
        }
      }
    }
    original.write(
        "rows.lake",
        "TEST all_rows "
            + inputs.replaceAll("(\\S+)=(\\S+)", "GIVEN $1 FILE '$2'")
            + compared.entrySet().stream()
                .map(each -> " EXPECT " + each.getKey() + " (" + each.getValue() + ") NO ROWS")
                .collect(joining()));
    Map<String, Rows> tables = new HashMap<>();
    try (Sandbox sandbox = new Sandbox(original.folder)) {
      sandbox.run(
          Workspace.of(original.folder).compile(Workspace.only("local")).tests(),
          result ->
              result.problems().stream()
                  .map(TestResult.Mismatch.class::cast)
                  .forEach(table -> tables.put(table.table(), table.unexpected())));
    }
    assertThat(tables).hasSizeGreaterThan(1);
    compared.forEach(
        (table, columns) ->
            assertThat(
                    imported
                        .run("sql", "--format=json", "SELECT " + columns + " FROM " + table)
                        .ok()
                        .out()
                        .lines())
                .as(table.toString())
                .containsExactlyInAnyOrderElementsOf(
                    tables
                        .getOrDefault(table.toString(), Rows.NONE)
                        .objects()
                        .valueStream()
                        .map(Json::line)
                        .toList()));
  }

  @Test
  void aPipelineInTheOldSpellingLoads(@TempDir Path folder) throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .write(
                "in/users/1.csv",
                "id,city,op,seq\n1,Oslo,U,1\n1,Rome,U,2\n2,Bern,U,1\n2,,D,3\n,Lima,U,1\n")
            .write(
                "old.sql",
                """
        -- Databricks notebook source
        SET source = in;
        -- COMMAND ----------
        -- Every event of the CRM.
        CREATE OR REFRESH STREAMING LIVE TABLE events (
          CONSTRAINT has_id EXPECT (id IS NOT NULL) ON VIOLATION DROP ROW -- tests of the CRM have none
          CONSTRAINT fits EXPECT (_rescued_data IS NULL)
        ) TBLPROPERTIES ("quality" = "bronze")
        AS SELECT * FROM cloud_files("${source}/users", "csv", map("cloudFiles.inferColumnTypes", "true"))
        -- COMMAND ----------
        CREATE TEMPORARY STREAMING LIVE VIEW clean AS SELECT id, upper(city) AS city /* shouted */, op, seq FROM STREAM(LIVE.events);
        CREATE OR REFRESH STREAMING LIVE TABLE users;
        APPLY CHANGES INTO live.users FROM stream(live.clean) KEYS (id) APPLY AS DELETE WHEN op = "D" SEQUENCE BY seq COLUMNS * EXCEPT (op, seq);
        CREATE OR REFRESH STREAMING LIVE TABLE moves;
        APPLY CHANGES INTO live.moves FROM stream(live.clean) KEYS (id) APPLY AS DELETE WHEN op = "D" SEQUENCE BY seq COLUMNS * EXCEPT (op) STORED AS SCD TYPE 2;
        CREATE LIVE TABLE cities (place STRING, n INT) COMMENT "By city" AS SELECT city, count(*) FROM LIVE.users GROUP BY city;
        """);
    assertThat(
            project
                .run(
                    "import",
                    project.folder + "/old.sql",
                    "--files=${source}/users=" + project.folder + "/in/users")
                .ok()
                .err())
        .doesNotContain("does not pass");
    assertThat(project.folder.resolve("imported/events.lake"))
        .content()
        .contains("-- Every event of the CRM.", "-- tests of the CRM have none");
    assertThat(project.folder.resolve("imported/clean.lake"))
        .content()
        .contains("upper(city) AS city /* shouted */");
    project.run("fmt", "--check").ok();
    project.run("up").ok();
    assertThat(project.json("SELECT * FROM imported.users"))
        .containsExactly("{'id':1,'city':'ROME'}");
    assertThat(project.rows("SELECT * FROM imported.moves"))
        .containsExactlyInAnyOrder("1,OSLO,1,1,2", "1,ROME,2,2,", "2,BERN,1,1,3");
    assertThat(project.json("SELECT * FROM imported.cities"))
        .containsExactly("{'place':'ROME','n':1}");
  }

  @Test
  @Slow("plays a long scenario")
  void foldersOfEachFormatLoadWithNothingQuarantined(@TempDir Path folder) throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .write(
                "c/day=2025-01-01/1.csv",
                "Shop No;zip;rent;opened;seen;at\n1;01067;1.250,50;13.02.2019;2/13/2025 1:05 PM;2025-01-01 10:00\n2;80331; 9,5 ;01.03.2021;;2025-01-01T10:00:00.5+0100\n")
            .write(
                "j/1.json",
                "{\"id\": 1, \"zip\": \"123\", \"a b\": {\"x y\": 1.5, \"t\": []}, \"mixed\": 1}\n{\"id\": 2, \"mixed\": [true], \"on\": \"2025-01-02\"}\n");
    for (String format : List.of("parquet", "orc")) {
      SharedSpark.session()
          .sql("SELECT 1 AS id, DATE '2025-01-02' AS day, map('k', 1.5) AS m")
          .write()
          .format(format)
          .save(folder.resolve(format).toString());
    }
    project
        .run(
            "import",
            project.folder + "/c",
            project.folder + "/j",
            folder + "/parquet",
            folder + "/orc")
        .ok();

    project.run("apply").ok();
    assertThat(project.run("run", "--format=json").ok().json().get("entities"))
        .hasSize(8)
        .allSatisfy(entity -> assertThat(entity.get("quarantined").asInt()).isZero());
    assertThat(project.rows("SELECT zip, rent, opened, hour(seen), hour(at), day FROM silver.c"))
        .containsExactlyInAnyOrder(
            "01067,1250.50,2019-02-13,13,10,2025-01-01", "80331,9.50,2021-03-01,,9,2025-01-01");
    assertThat(
            project.rows(
                "SELECT typeof(id), typeof(zip), typeof(`on`), a_b.`x y`, mixed FROM silver.j"))
        .containsExactlyInAnyOrder("bigint,string,date,1.5,1", "bigint,string,date,,[true]");
    assertThat(project.rows("SELECT m.k FROM silver.parquet UNION ALL SELECT m.k FROM silver.orc"))
        .containsExactly("1.5", "1.5");
  }
}
