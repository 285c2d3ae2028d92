package dev.lakespec.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.compiler.internal.objects.GovernanceSql;
import dev.lakespec.program.sql.Scripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Masks, row filters and sensitive values, on real rows. */
class ProtectionIT {
  private static final String SPEC =
      """
      LAKE l;
      ENVIRONMENT local (group.hr = 'ana, bo', 'group.region-north' = 'cy');
      ENVIRONMENT uc (target = 'databricks', root = 's3://l');
      LAYER r;
      ENTITY r.source (name STRING SENSITIVE, pay STRING SENSITIVE, born STRING, region STRING);
      ENTITY r.staff (
        name STRING MASK (IF(is_member('HR') OR year(born) < 1900, name, '***')),
        pay INT MASK (CASE WHEN is_account_group_member('hr') THEN pay END),
        born DATE MASK (IF(is_member('hr'), born, trunc(born, 'year'))),
        region STRING,
        area STRING GENERATED ALWAYS AS (lower(region)),
        UNIQUE (name),
      )
        CONFORM ON VIOLATION QUARANTINE
        ROW FILTER (is_member('hr') OR is_member('region-' || area))
        AS SELECT * FROM source;
      """;

  private TestProject project;

  @AfterEach
  void logOut() {
    org.apache.spark.sql.catalyst.CurrentUserContext.CURRENT_USER().remove();
  }

  private List<String> as(String user, String query) {
    org.apache.spark.sql.catalyst.CurrentUserContext.CURRENT_USER().set(user);
    return project.rows(query);
  }

  @Test
  void readersSeeWhatTheirGroupsAllowAndMessagesHideTheRest(@TempDir Path folder)
      throws IOException {
    project = SharedSpark.project(folder).spec(SPEC);
    project.run("apply").ok();
    project.sql(
        "INSERT INTO r.source VALUES ('Hidden', '10', '1990-05-06', 'North'), ('Hidden', '20', '1980-02-03', 'South'), ('Secret', 'lots', '1970-08-09', 'North')");
    TestProject.Result run = project.run("run").ok();
    assertThat(run.err()).contains("is violated by 2 rows", "(sensitive)");
    assertThat(run.out() + run.err())
        .contains("1970-08-09")
        .doesNotContain("Hidden", "Secret", "lots");

    String secured = "SELECT name, pay, born FROM r.staff_secured ORDER BY born";
    assertThat(as("ana", secured)).containsExactly("Hidden,20,1980-02-03", "Hidden,10,1990-05-06");
    assertThat(as("cy", secured)).containsExactly("***,,1990-01-01");
    assertThat(as("nobody", secured)).isEmpty();

    // Spark has Databricks' functions, though not the statements that put them on a table.
    project.run("compile").ok();
    project.sql(
        "CREATE OR REPLACE FUNCTION default.is_member(name STRING) RETURN name IN (upper(current_user()), current_user())",
        "CREATE OR REPLACE FUNCTION default.is_account_group_member(name STRING) RETURN name = current_user()");
    String ddl = Files.readString(project.folder.resolve("generated/uc/ddl/r/staff.sql"));
    project.sql(
        Scripts.split(ddl).stream()
            .filter(sql -> sql.startsWith("CREATE FUNCTION"))
            .toArray(String[]::new));
    String masked =
        Pattern.compile(
                    "staff_error ALTER COLUMN (\\w+) SET MASK ([\\w.]+)(?: USING COLUMNS \\((.*)\\))?")
                .matcher(ddl)
                .results()
                .map(
                    mask ->
                        mask.group(2)
                            + "("
                            + mask.group(1)
                            + (mask.group(3) == null ? "" : ", " + mask.group(3))
                            + ")")
                .collect(joining(", ", "SELECT ", " FROM r.staff_error WHERE "))
            + ddl.replaceFirst("(?s).*staff_error SET ROW FILTER (\\S+) ON (\\(.*?\\)).*", "$1$2");
    assertThat(as("hr", masked)).containsExactly("Secret,lots,1970-08-09");
    assertThat(as("region-north", masked)).containsExactly("***,,1970-01-01");
    assertThat(as("nobody", masked)).isEmpty();

    org.apache.spark.sql.catalyst.CurrentUserContext.CURRENT_USER().set("o'hara");
    project.sql(GovernanceSql.createSeal("r.staff__seal").toArray(String[]::new));
    assertThat(as("o'hara", "SELECT r.staff__seal()")).containsExactly("true");
    assertThat(as("ana", "SELECT r.staff__seal()")).containsExactly("false");
    project.sql("DROP FUNCTION default.is_member", "DROP FUNCTION default.is_account_group_member");

    project.spec(
        SPEC.replace(
            "pay STRING SENSITIVE,",
            "pay STRING SENSITIVE, CONSTRAINT digits CHECK (pay RLIKE '^[0-9]+$'),"));
    assertThat(project.run("plan").failed(1, "(sensitive)", "1970-08-09").err())
        .doesNotContain("Secret", "lots");
  }

  @Test
  void anErrorQuotesNoValueOfASensitiveTable(@TempDir Path folder) throws IOException {
    project =
        SharedSpark.project(folder)
            .write("data/1.csv", "pay\nfortune\n")
            .spec(
                """
        LAYER files FILES;
        LAYER r;
        ENTITY files.typed (pay INT SENSITIVE) FORMAT csv LOCATION 'data';
        ENTITY r.misfit AS SELECT count(pay) AS n FROM files.typed;
        ENTITY r.miscast (pay INT SENSITIVE) AS SELECT CAST(pay AS INT) AS pay FROM VALUES ('for' || 'tune') AS t (pay);
        """);
    assertThat(
            project
                .run("up")
                .failed(
                    1,
                    "data/1.csv, line 2: (sensitive) in `pay` is no INT",
                    "the value (sensitive) of the type \"STRING\"")
                .err())
        .doesNotContain("fortune");
  }

  @Test
  void statisticsFollowTheMarksThroughMigrations(@TempDir Path folder) throws IOException {
    project = SharedSpark.project(folder);
    for (String shape :
        List.of(
            "(id INT, email STRING SENSITIVE) CLUSTER BY (email)",
            "(id INT SUBJECT person, mail STRING SENSITIVE RENAMED FROM email)",
            "(id INT, mail STRING SENSITIVE, n INT) CLUSTER BY (n)")) {
      project
          .spec(
              "LAYER r PATH '{entity}'; ENTITY r.t "
                  + shape
                  + " TBLPROPERTIES (delta.columnMapping.mode = 'name')")
          .run("apply")
          .ok();
      project.assertNothingToPlan();
    }
    project.sql("INSERT INTO r.t VALUES (41, 'a@example.com', 42)");
    try (Stream<Path> log =
        Files.list(project.folder.resolve(".lakespec/local/data/t/_delta_log"))) {
      assertThat(
              log.filter(file -> file.toString().endsWith(".json"))
                  .max(Path::compareTo)
                  .orElseThrow())
          .content(UTF_8)
          .contains(":41", ":42")
          .doesNotContain("example.com");
    }
  }
}
