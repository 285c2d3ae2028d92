package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each stored form that a later version wrote is refused, and left as it is. */
class NewerFormatsIT {
  private static final String SPEC =
      """
      LAYER f FILES PATH '{entity}'; LAYER r PATH '{entity}';
      ENTITY f.in (id INT) FORMAT csv LOCATION 'in';
      ENTITY f.copy COPY FROM f.in;
      ENTITY r.t AS SELECT * FROM STREAM f.in;
      """;
  private static final String MORE = "ENTITY r.old (id INT); VIEW r.v AS SELECT 1 AS n;";
  private static final String STATE = ".lakespec/local/data/_lakespec/";
  private static final String REFUSAL = "a newer Lakespec";

  @Test
  void noneIsReadOrChanged(@TempDir Path folder) throws IOException {
    TestProject project =
        SharedSpark.project(folder).spec(SPEC + MORE).write("in/1.csv", "id\n1\n");
    project.run("up").ok();

    for (String object :
        List.of("TABLE r.t", "TABLE r.old", "VIEW r.v", "SCHEMA r", "TABLE lakespec.runs")) {
      String mark =
          "ALTER "
              + object
              + " SET "
              + (object.startsWith("SCHEMA") ? "DB" : "TBL")
              + "PROPERTIES ('lakespec.format' = '@')";
      project.sql(mark.replace("@", "2"));
      project.spec(SPEC + MORE).run("run").failed(1, REFUSAL, object.replaceFirst(".* ", ""));
      project.spec(SPEC).run("plan").failed(1, REFUSAL, object.replaceFirst(".* ", ""));
      project.sql(mark.replace("@", "1"));
    }

    project
        .write(STATE + "folders.json", "{\"format\": 2}")
        .run("apply", "--allow", "data-loss")
        .failed(1, REFUSAL, "folders.json");
    project.spec(SPEC + MORE);
    for (String file :
        List.of(
            "checkpoints/r/t/lakespec.json", "checkpoints/r/t/sizes.json", "copied/f/copy.json")) {
      Path path = project.folder.resolve(STATE + file);
      String text = Files.readString(path);
      Files.delete(path.resolveSibling("." + path.getFileName() + ".crc"));
      Files.writeString(path, text.replace("\"format\": 1", "\"format\": 2"));
      project.run("run").failed(1, REFUSAL);
      assertThat(path).content().contains("\"format\": 2");
      Files.writeString(path, text);
    }

    project.write("change.sql", "-- lakespec: plan, format '2'\nDROP TABLE r.t;");
    project
        .run("apply", "--script", project.folder.resolve("change.sql").toString())
        .failed(1, "the format `2`");

    String manifest = Files.readString(project.folder.resolve("generated/local/manifest.json"));
    for (String format : List.of("\n  \"format\": ", "\n    \"format\": ")) {
      project.write(
          "generated/local/manifest.json", manifest.replaceFirst(format + "\\d", format + 9));
      assertThatThrownBy(
              () ->
                  dev.lakespec.runner.Main.main(
                      new String[] {"load", project.folder.resolve("generated/local").toString()}))
          .hasMessageContaining(REFUSAL);
    }
    assertThat(project.rows("SELECT id FROM r.t UNION ALL SELECT id FROM r.old"))
        .containsExactly("1");
  }
}
