package dev.lakespec.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.cli.terminal.Terminal;
import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Example;
import dev.lakespec.program.text.Json;
import dev.lakespec.runtime.Engines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands that need no lake. None of them may start an engine. */
class OfflineCommandsTest {
  private static final String SPEC = "LAYER r; ENTITY r.a (x INT); ENTITY r.b AS SELECT x FROM a;";

  private TestProject project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    project = TestProject.offline(folder).spec(SPEC);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "shop",
        "cdc",
        "privacy",
        "warehouse",
        "clicks",
        "tpch",
        "migration/before",
        "migration/after"
      })
  void aSamplesGeneratedFilesAreCurrent(String sample) throws IOException {
    project.copy(sample);
    assertThat(project.run("compile", "--check").ok().out()).contains("is up to date");
    project.run("fmt", "--check").ok();
  }

  @Test
  void checkGivesJsonWithLinesAndColumns() throws IOException {
    project.write("sub/more.lake", "VIEW r.v AS\nSELECT '😀' AS e, y FROM a");
    JsonNode problem =
        project.run("check", "--format", "json").failed(1, "").json().at("/diagnostics/0");
    assertThat(
            Stream.of("severity", "code", "file", "line", "column")
                .map(key -> problem.get(key).asText()))
        .containsExactly("error", "LS0402", "sub/more.lake", "2", "18");
    project.run("compile").failed(1, "error[LS0402]");
    assertThat(project.folder.resolve("generated")).doesNotExist();
    assertThat(project.run("plan", "--format", "json").failed(1, "LS0402").json().get("steps"))
        .isEmpty();
  }

  @Test
  void aWarningFailsOnlyAStrictCheck() throws IOException {
    project.spec(
        "LAKE l; ENVIRONMENT prod (target = 'dlt'); LAYER r; ENTITY r.a LOCATION 's3://b/a' AS SELECT 1 AS x");
    assertThat(project.run("check").ok().err()).contains("warning[LS0605]");
    project.run("check", "--strict").failed(1, "warning[LS0605]");
  }

  @Test
  void compileRemovesOnlyItsOwnStaleFiles() throws IOException {
    project.spec("LAKE l; ENVIRONMENT local; ENVIRONMENT old;" + SPEC).run("compile").ok();
    Path generated = project.folder.resolve("generated");
    project
        .write(
            "generated/local/ddl/r/mine.sql",
            Files.readString(generated.resolve("local/ddl/r/b.sql")))
        .write("generated/notes.md", "mine");
    project.spec("LAKE l; LAYER r; ENTITY r.a (x BIGINT);");

    project
        .run("compile", "--check")
        .failed(1, "local/ddl/r/a.sql differs", "local/load/r/b.sql is left over");
    assertThat(generated.resolve("local/load/r/b.sql")).exists();
    project.run("compile").ok();
    try (Stream<Path> files = Files.walk(generated)) {
      assertThat(
              files.filter(Files::isRegularFile).map(file -> generated.relativize(file).toString()))
          .containsExactlyInAnyOrder(
              "notes.md",
              "local/manifest.json",
              "local/runs.sql",
              "local/ddl/r/_schema.sql",
              "local/ddl/r/a.sql",
              "local/ddl/r/mine.sql");
    }
    project.run("compile", "--check").ok();
  }

  @Test
  void anEnvironmentIsChosenOrAskedFor(@TempDir Path out) throws IOException {
    project.spec("LAKE l; ENVIRONMENT one; ENVIRONMENT two (target = 'dlt');" + SPEC);
    project.run("plan").failed(2, "-e", "`one` or `two`");
    project.run("check", "-e", "three").failed(2, "no environment `three`");
    project.run("apply", "-e", "two").failed(1, "has no `connection`");
    project.run("compile", "-e", "two", "--out", out.toString()).ok();
    assertThat(out.toFile().list()).containsExactly("two");
  }

  @ParameterizedTest
  @CsvSource({
    "bindings, --out=x, --package",
    "chekc, , did you mean `check`?",
    "check, --strcit, did you mean `--strict`?",
    "run, r.c, no entity matches",
    "maintain, r.c, no entity matches",
    "erase, person, VALUE",
    "explain, LS9999, no code"
  })
  void wrongUsageSaysWhatIsWrong(String command, String argument, String said) {
    project.run(command, Stream.ofNullable(argument).toArray(String[]::new)).failed(2, said);
  }

  @Test
  void everyCodeIsExplained() {
    for (Code code : Code.values()) {
      assertThat(project.run("explain", code.id()).ok().out())
          .startsWith(code.id() + ": ")
          .contains(Example.of(code).corrected().indent(4));
    }
  }

  @Test
  void fmtChangesWhatParsesAndKeepsLineEndings() throws IOException {
    project.spec("\uFEFFlayer r;\r\nentity r.a(x int)").write("broken.lake", "entity r.b(");
    project.run("fmt").failed(1, "broken.lake:1");
    assertThat(project.folder.resolve("broken.lake")).hasContent("entity r.b(");
    assertThat(Files.readString(project.folder.resolve("lake.lake")))
        .isEqualTo("\uFEFFLAYER r;\r\nENTITY r.a (x INT);\r\n");
    project
        .write("broken.lake", "entity r.b(y int)")
        .run("fmt", "--check")
        .failed(1, "not formatted:\n  broken.lake\n");
    assertThat(project.folder.resolve("broken.lake")).hasContent("entity r.b(y int)");
  }

  @Test
  void initWritesAProjectAndAWorkflowAndOverwritesNothing() throws IOException {
    project.run("init").failed(1, "lake.lake exists, and nothing was written");
    project.delete("lake.lake");
    assertThat(project.write(".gitignore", "mine").run("init").ok().out())
        .containsPattern("kept .*\\.gitignore");
    assertThat(project.folder.resolve(".gitignore")).hasContent("mine");
    project.run("fmt", "--check").ok();
    project
        .spec(
            Files.readString(project.folder.resolve("lake.lake"))
                .replace("-- ENVIRONMENT", "ENVIRONMENT"))
        .run("check", "--strict")
        .ok();
  }

  @Test
  void everyCommandHasExamplesThatParse() {
    picocli.CommandLine lakespec = new Main(Terminal.ofProcess(), Engines::start).commandLine("");
    for (String command : lakespec.getSubcommands().keySet()) {
      String examples =
          project.run(command, "--help").ok().out().replaceFirst("(?s).*\nExamples:\n", "");
      assertThat(
              Pattern.compile("lakespec (" + command + "[^\n&<>)']*?)(  |\n| [&<>']|\\))")
                  .matcher(examples)
                  .results())
          .isNotEmpty()
          .allSatisfy(
              example ->
                  assertThat(lakespec.parseArgs(example.group(1).split(" ", -1)).hasSubcommand())
                      .isTrue());
    }
  }

  @Test
  void theEditorsGrammarKnowsEveryKeyword() throws IOException {
    List<Pattern> patterns =
        Json.read(Files.readString(Path.of("../editors/vscode/lake.tmLanguage.json")))
            .orElseThrow()
            .path("patterns")
            .valueStream()
            .filter(
                rule -> rule.path("name").asText().matches("(keyword|constant.language|support).*"))
            .map(rule -> Pattern.compile(rule.path("match").asText()))
            .toList();
    assertThat(
            Pattern.compile("(?m)^([A-Z]+): '\\1';")
                .matcher(
                    Files.readString(
                        Path.of("../grammar/src/main/antlr4/dev/lakespec/grammar/LakeLexer.g4")))
                .results()
                .map(found -> found.group(1)))
        .hasSizeGreaterThan(80)
        .allMatch(
            keyword -> patterns.stream().anyMatch(pattern -> pattern.matcher(keyword).matches()));
  }

  @Test
  void theBundleOfAnEarlierTargetIsLeftOver() throws IOException {
    project
        .spec("LAKE l; ENVIRONMENT prod (target = 'dlt', catalog = 'main');" + SPEC)
        .run("compile")
        .ok();
    project
        .spec("LAKE l; ENVIRONMENT prod;" + SPEC)
        .run("compile", "--check")
        .failed(1, "databricks.yml is left over");
    project.run("compile").ok();
    assertThat(project.folder.resolve("generated/prod/databricks.yml")).doesNotExist();
  }
}
