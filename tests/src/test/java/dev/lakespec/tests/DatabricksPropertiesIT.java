package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.compiler.Compilation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table property that only Databricks knows is applied there, and ignored on Spark. */
class DatabricksPropertiesIT {
  private static final String TABLES =
      """
      LAYER s TBLPROPERTIES (delta.targetFileSize = '64mb');
      ENTITY s.t (a INT, CONSTRAINT positive EXPECT (a > 0) ON VIOLATION QUARANTINE)
        TBLPROPERTIES (delta.isolationLevel = 'WriteSerializable', delta.checkpointInterval = 20)
        AS SELECT 1 AS a;
      """;

  /** The first commit of an empty table, with properties that open-source Delta would not set. */
  private static final String LOG =
      """
      {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
      {"metaData":{"id":"6f1d2c1e-0000-4000-8000-000000000001","format":{"provider":"parquet","options":{}},\
      "schemaString":"{\\"type\\":\\"struct\\",\\"fields\\":[\
      {\\"name\\":\\"a\\",\\"type\\":\\"integer\\",\\"nullable\\":true,\\"metadata\\":{}},\
      {\\"name\\":\\"b\\",\\"type\\":\\"integer\\",\\"nullable\\":true,\\"metadata\\":{}}]}",\
      "partitionColumns":[],"createdTime":1,"configuration":{"delta.targetFileSize":"64mb",\
      "delta.parquet.compression.codec":"zstd","delta.isolationLevel":"WriteSerializable"}}}
      """;

  @TempDir Path folder;

  @Test
  void onlyDatabricksGetsThemAndWithoutItTheyAreAWarning() throws IOException {
    TestProject project = TestProject.offline(folder).spec(TABLES);
    assertThat(project.run("check").ok().err())
        .contains("warning[LS0605]: every environment ignores this `delta.targetFileSize`")
        .contains("`delta.isolationLevel`")
        .doesNotContain("`delta.checkpointInterval`");

    project.spec(
        "LAKE l; ENVIRONMENT local; ENVIRONMENT job (target = 'databricks', catalog = 'main');"
            + TABLES);
    assertThat(project.run("compile").ok().err()).doesNotContain("LS0605");
    assertThat(String.join("\n", generated(project, "job/")))
        .contains("'delta.targetFileSize' = '64mb'", "'WriteSerializable'");
    assertThat(String.join("\n", generated(project, "local/")))
        .contains("'delta.checkpointInterval' = '20'")
        .doesNotContain("targetFileSize", "WriteSerializable");
  }

  @Test
  void sparkNeitherSetsNorRemovesThem() throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            .spec(TABLES)
            .write("theirs/_delta_log/00000000000000000000.json", LOG);
    project.run("import", project.folder.resolve("theirs").toString()).ok();
    assertThat(project.folder.resolve("imported/theirs.lake"))
        .content()
        .contains("'delta.targetFileSize' = '64mb'");
    project.run("apply").ok();
    project.assertNothingToPlan();
    project.sql("INSERT INTO imported.theirs VALUES (1, 2)");

    project.write(
        "imported/theirs.lake",
        "ENTITY imported.theirs (a INT, b INT) PARTITIONED BY (b) LOCATION 'theirs';");
    project.run("apply", "--allow", "rewrite").ok();
    project.assertNothingToPlan();
    assertThat(project.rows("SELECT * FROM imported.theirs")).containsExactly("1,2");
    assertThat(project.rows("SHOW TBLPROPERTIES imported.theirs"))
        .contains("delta.targetFileSize,64mb", "delta.isolationLevel,WriteSerializable");
    assertThat(project.rows("SHOW TBLPROPERTIES s.t")).noneMatch(row -> row.contains("64mb"));
  }

  private static List<String> generated(TestProject project, String environment)
      throws IOException {
    return Compilation.of(project.folder).files().entrySet().stream()
        .filter(file -> file.getKey().startsWith(environment) && file.getKey().endsWith(".sql"))
        .map(Map.Entry::getValue)
        .toList();
  }
}
