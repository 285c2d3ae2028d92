package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportIT {
  @TempDir Path folder;

  @Test
  void foldersAndSchemasArePlannedAsAdoptionOnly() throws IOException {
    TestProject project = SharedSpark.project(folder).spec("LAKE l;");
    project.sql(
        "CREATE SCHEMA old",
        "CREATE VIEW old.v AS SELECT 1 AS a",
        "CREATE TABLE old.t (id BIGINT GENERATED ALWAYS AS IDENTITY, `a b` VARCHAR(3) NOT NULL COMMENT 'it\\'s', d INT DEFAULT 1) USING delta CLUSTER BY (d)"
            + " TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.feature.allowColumnDefaults' = 'supported', team = 'x')",
        "ALTER TABLE old.t ADD CONSTRAINT c CHECK (abs(d) IN (1, 2))",
        "CREATE TABLE delta.`${lakespec.project}/data/Web-Logs` USING delta PARTITIONED BY (b) AS SELECT 1 AS a, 2 AS b");
    assertThat(project.run("import", "--schema", "old").ok().err()).contains("old.v is left out");
    project.run("import", project.folder.resolve("data/Web-Logs").toString()).ok();
    assertThat(project.folder.resolve("imported/web_logs.lake"))
        .hasContent(
            """
        ENTITY imported.web_logs (
          a INT,
          b INT
        )
          PARTITIONED BY (b)
          LOCATION 'data/Web-Logs';
        """);
    assertThat(project.folder.resolve("old/t.lake")).content().contains("CHECK (abs(d) IN (1, 2))");
    assertThat(project.run("plan", "--format=json").ok().json().findValuesAsText("action"))
        .containsExactly("create", "adopt", "adopt");
    project.run("apply").ok();
    assertThat(project.rows("SELECT * FROM imported.web_logs")).containsExactly("1,2");
    project.assertNothingToPlan();
  }

  @Test
  void aScriptBecomesSpecsThatPassTheCheck() throws IOException {
    TestProject project =
        TestProject.offline(folder)
            .write(
                "old.sql",
                """
        \uFEFFUSE CATALOG main;
        CREATE SCHEMA IF NOT EXISTS sales;
        use sales;
        -- One row an order.
        create or replace table Orders (
          id long not null primary key,
          day date generated always as (cast(at as date)) comment "the day",
          at timestamp
        ) using DELTA partitioned by (day) location 's3://b/orders/'
        tblproperties ('delta.minReaderVersion' = '1', 'delta.appendonly' = 'true');
        ALTER TABLE main.sales.orders ADD CONSTRAINT Positive CHECK (id > 0);
        CREATE TABLE hive_metastore.crm.people (name string) STORED AS orc;
        INSERT INTO orders VALUES (1, NULL, NULL);
        """
                    .replace("\n", "\r\n"));
    String script = project.folder.resolve("old.sql").toString();
    assertThat(project.run("import", script).ok().err()).contains("old.sql:12:1", "old.sql:13:1");
    assertThat(project.folder.resolve("sales/orders.lake"))
        .content()
        .startsWith("-- One row an order.")
        .endsWith(
            """
        ENTITY sales.orders (
          id  BIGINT NOT NULL,
          day DATE GENERATED ALWAYS AS (cast(at as date)) COMMENT 'the day',
          at  TIMESTAMP,
          CONSTRAINT positive CHECK (id > 0),
          PRIMARY KEY (id)
        )
          PARTITIONED BY (day)
          LOCATION 's3://b/orders'
          TBLPROPERTIES (
            'delta.appendOnly' = 'true'
          );
        """);
    project.run("check").ok();
    assertThat(project.run("import", script).ok().err()).contains("has it already");

    project
        .write("old.sql", "CREATE TABLE t (a INT,, b INT)")
        .run("import", script)
        .failed(1, "old.sql:1:23");
    project.run("import", project.folder.resolve("sales").toString()).failed(1, "no Delta log");
  }
}
