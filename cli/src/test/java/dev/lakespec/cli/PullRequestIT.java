package dev.lakespec.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.text.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What CI shows in a pull request. */
class PullRequestIT {
  @TempDir Path folder;

  private String comment(String before, String after) throws IOException {
    Files.writeString(Files.createDirectories(folder.resolve("before")).resolve("a.lake"), before);
    return TestProject.offline(folder)
        .spec(after)
        .run("plan", "--from", folder.resolve("before").toString(), "--format", "markdown")
        .ok()
        .out();
  }

  private static String html(String markdown) {
    var tables = List.of(org.commonmark.ext.gfm.tables.TablesExtension.create());
    return org.commonmark.renderer.html.HtmlRenderer.builder()
        .extensions(tables)
        .build()
        .render(org.commonmark.parser.Parser.builder().extensions(tables).build().parse(markdown));
  }

  @Test
  void aCommentHasItsSummaryThenRisksThenWhatIsAffectedAndKeepsTextAsText() throws IOException {
    String rest =
        "ENTITY r.b AS SELECT x FROM a; VIEW r.c AS SELECT x FROM b; VIEW r.e AS SELECT n FROM d; ENTITY r.d AS SELECT ";
    String html =
        html(
            comment(
                "LAYER r; ENTITY r.a (x INT, y INT);" + rest + "1 AS n",
                "LAYER r; ENTITY r.a (x INT) COMMENT '</details> | <img src=x> @all\\n```\\n# *no*';"
                    + rest
                    + "2 AS n"));
    assertThat(html)
        .containsSubsequence(
            "<h3>Lakespec plan for <code>local</code></h3>",
            "1 to rewrite",
            "[!CAUTION]",
            "<strong>data-loss</strong>",
            "--allow rewrite:r.a,data-loss:r.a",
            "<td>rewrite</td>",
            "Edited queries:</strong> <code>r.d</code>",
            "downstream:</strong> <code>r.b</code>, <code>r.c</code>, <code>r.e</code>",
            "<details><summary>SQL</summary>",
            "CREATE TABLE")
        .contains("'&lt;/details&gt; | &lt;img src=x&gt; @all\\n```\\n# *no*'</code>")
        .containsOnlyOnce("</details>")
        .containsOnlyOnce("<pre>")
        .doesNotContain("<img", "<em>", "<h1>");
  }

  @Test
  void aLargeChangeFitsACommentAndKeepsItsRisks() throws IOException {
    String tables =
        IntStream.range(0, 1500)
            .mapToObj(at -> "ENTITY r.t" + at + " (x INT COMMENT '" + "湖".repeat(40) + "');")
            .collect(joining());
    String comment = comment("LAYER r; ENTITY r.zz (x INT);", "LAYER r;" + tables);
    assertThat(comment.getBytes(UTF_8).length).isBetween(60_000, 65_536);
    assertThat(html(comment))
        .contains(
            "1500 to create, 1 to drop", "<td>drop</td>", "DROP TABLE r.zz;", "shows every step")
        .endsWith("</details>\n");
  }

  @Test
  void diagnosticsPointAtFilesFromTheRepositorysRoot() throws Exception {
    TestProject project =
        TestProject.offline(folder)
            .write("a,b.lake", "LAYER r;\nVIEW r.v AS SELECT '😀' AS e, `100%` FROM range(1)");
    Tools.git(folder, "init", "-q");
    assertThat(project.run("check", "--format", "github").failed(1, "").out())
        .startsWith(
            "::error file=my lake's [湖]/a%2Cb.lake,line=2,endLine=2,col=30,endColumn=35,title=LS0402 unknown column::there is no column `100%25` here%0Ahint: ");
    JsonNode run = project.run("check", "--format", "sarif").failed(1, "").json().at("/runs/0");
    assertThat(run.at("/tool/driver/rules/0/id").asText())
        .isEqualTo(run.at("/results/0/ruleId").asText())
        .isEqualTo("LS0402");
    assertThat(
            URI.create(
                    run.at("/results/0/locations/0/physicalLocation/artifactLocation/uri").asText())
                .getPath())
        .isEqualTo("my lake's [湖]/a,b.lake");
    assertThat(Json.line(run.at("/results/0/locations/0/physicalLocation/region")))
        .isEqualTo("{\"startLine\":2,\"startColumn\":30,\"endLine\":2,\"endColumn\":36}");
    project.delete("a,b.lake");
    assertThat(
            project
                .run("check", "--format", "sarif")
                .failed(1, "no .lake file")
                .json()
                .at("/runs/0/invocations/0/executionSuccessful")
                .asText())
        .isEqualTo("false");
  }

  @Test
  void aShallowCloneIsToldHowToFetchTheRest() throws Exception {
    Path origin = Files.createDirectories(folder.resolve("origin"));
    Files.writeString(origin.resolve("a.lake"), "LAYER r;");
    Tools.git(origin, "init", "-q");
    Tools.git(origin, "add", ".");
    Tools.git(origin, "commit", "-q", "-m", "one");
    Tools.git(origin, "commit", "-q", "--allow-empty", "-m", "two");
    TestProject project = TestProject.offline(folder);
    Tools.git(project.folder, "clone", "-q", "--depth", "1", origin.toUri().toString(), ".");
    project
        .run("plan", "--from", "HEAD~1", "--format", "markdown")
        .failed(1, "this clone is shallow", "fetch-depth: 0");
  }
}
