package dev.lakespec.cli;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the pages of {@code lakespec docs} say, without a browser. */
class DocsCommandTest {
  @TempDir Path folder;

  private static String page(TestProject project, String path) throws IOException {
    return Files.readString(project.folder.resolve("site/" + path));
  }

  private static List<String> sensitiveIn(String html) {
    return Pattern.compile("<tr data-column=\"(\\w+)\".*class=\"tag sensitive\"")
        .matcher(html)
        .results()
        .map(row -> row.group(1))
        .toList();
  }

  @Test
  void theSensitiveColumnsAreThoseOfTheManifest() throws IOException {
    TestProject project =
        TestProject.offline(folder)
            .copy("privacy")
            .write(
                "more.lake",
                """
        ENTITY silver.flagged (CONSTRAINT c EXPECT (email IS NOT NULL) ON VIOLATION QUARANTINE) CONFIDENTIALITY sensitive QUARANTINE TO FLAG
        AS SELECT email, 1 AS n FROM bronze.members;
        """);
    project.run("compile").ok();
    for (String environment :
        project.folder.resolve("generated").toFile().list((parent, name) -> !name.contains("."))) {
      project.run("docs", "-e", environment).ok();
      Map<String, List<String>> marked = new TreeMap<>();
      for (JsonNode object :
          Json.read(
                  Files.readString(
                      project.folder.resolve("generated/" + environment + "/manifest.json")))
              .orElseThrow()
              .get("objects")) {
        String name = object.get("name").asText();
        marked.put(
            name,
            object
                .get("columns")
                .valueStream()
                .filter(column -> column.has("sensitive"))
                .map(column -> column.get("name").asText())
                .toList());
        assertThat(sensitiveIn(page(project, "entities/" + name + ".html")))
            .as(name)
            .isEqualTo(marked.get(name));
      }
      marked.values().removeIf(List::isEmpty);
      Map<String, List<String>> listed =
          Pattern.compile("(?s)data-object=\"(.*?)\".*?</table>")
              .matcher(page(project, "personal.html"))
              .results()
              .filter(table -> !sensitiveIn(table.group()).isEmpty())
              .collect(toMap(table -> table.group(1), table -> sensitiveIn(table.group())));
      assertThat(listed).containsKey("silver.members_error").isEqualTo(marked);
    }
  }

  @Test
  void testsFlowsPrivateViewsAndInstancesHavePages() throws IOException {
    TestProject project =
        TestProject.offline(folder)
            .spec(
                """
        LAYER r;
        TEMPLATE source(name) AS (ENTITY r.{name} (id INT););
        USE source(a);
        USE source(b);
        PRIVATE VIEW r.p AS SELECT * FROM STREAM a;
        ENTITY r.all AS SELECT * FROM STREAM p;
        FLOW more INTO r.all AS SELECT * FROM STREAM b;
        TEST both GIVEN r.a VALUES (1) GIVEN r.b NO ROWS EXPECT r.all (id) VALUES (1);
        """);

    project.run("docs").ok();

    assertThat(page(project, "entities/r.all.html"))
        .contains("flow-r.all.more.html", "test-both.html");
    assertThat(page(project, "entities/test-both.html"))
        .contains("entities/r.a.html", "r.all (id)", "<span>lake.lake:8<wbr></span>");
    assertThat(page(project, "entities/flow-r.all.more.html"))
        .contains("entities/r.b.html", "INSERT");
    assertThat(page(project, "entities/private-view-r.p.html")).contains("STREAM");
    String instance =
        Pattern.compile("entities/instance-\\w+\\.html")
            .matcher(page(project, "entities/r.b.html"))
            .results()
            .findFirst()
            .orElseThrow()
            .group();
    assertThat(page(project, instance))
        .contains("source(b)", "entities/r.b.html", "r.{name}")
        .doesNotContain("entities/r.a.html");
  }
}
