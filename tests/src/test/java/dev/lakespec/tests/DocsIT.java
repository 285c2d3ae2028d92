package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.compiler.Compilation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ObjectUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the examples of the README and the manual. */
class DocsIT {
  /** A fenced block: its language, what follows that on the line, and its text. */
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*) ?([^\n]*)\n(.*?)^```");

  /** The id of a run. One that a page shows stands for the real one in its later commands. */
  private static final Pattern ID = Pattern.compile("\\d{8}-\\d{6}-\\p{XDigit}{6}");

  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|(\\S+)");

  /**
   * A block named {@code file=...} is written, and a console block is run and its output compared.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "tutorial.md",
        "loading.md",
        "recomputing.md",
        "quality.md",
        "privacy.md",
        "migrations.md",
        "recipes.md",
        "importing.md",
        "testing.md"
      })
  void aPageRunsFromTopToBottom(String page, @TempDir Path folder) throws IOException {
    TestProject project = SharedSpark.project(folder);
    int commands = 0;
    Map<String, String> ids = new HashMap<>();
    for (Matcher block = BLOCK.matcher(Files.readString(Path.of("../docs", page)));
        block.find(); ) {
      if (block.group(2).startsWith("file=")) {
        project.write(block.group(2).substring("file=".length()), block.group(3));
      } else if (block.group(1).equals("console")) {
        for (String session :
            Pattern.compile("(?m)^\\$ lakespec ").splitAsStream(block.group(3)).skip(1).toList()) {
          String[] words =
              WORD.matcher(session.lines().findFirst().orElseThrow())
                  .results()
                  .map(
                      word -> ObjectUtils.firstNonNull(word.group(1), word.group(2), word.group(3)))
                  .map(word -> ids.getOrDefault(word, word))
                  // A reader would be in the project's folder, and this process is not.
                  .map(
                      word ->
                          word.endsWith(".sql")
                              ? project.folder.resolve(word).toString()
                              : session.startsWith("import ")
                                  ? word.replaceFirst(
                                      "(^|=)inbox/", "$1" + project.folder + "/inbox/")
                                  : word)
                  .toArray(String[]::new);
          TestProject.Result result =
              project.run(words[0], Arrays.copyOfRange(words, 1, words.length));
          String shown =
              (result.err().replaceAll("(?m)^\\d+/\\d+ .*\n", "") + result.out())
                  .replace(project.folder + "/", "");
          String expected = session.substring(session.indexOf('\n') + 1);
          assertThat(withoutVarying(shown)).isEqualTo(withoutVarying(expected));
          Iterator<String> real = ID.matcher(shown).results().map(MatchResult::group).iterator();
          ID.matcher(expected)
              .results()
              .forEach(
                  id -> {
                    String same = real.next();
                    assertThat(ids.computeIfAbsent(id.group(), any -> same)).isEqualTo(same);
                  });
          commands++;
        }
      }
    }
    assertThat(commands).isPositive();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../docs/loading.md",
        "../docs/quality.md",
        "../README.md",
        "../docs/language.md",
        "../docs/deploying.md",
        "../docs/dialect.md",
        "../docs/templates.md",
        "../docs/kafka.md",
        "../docs/clusters.md"
      })
  void theSpecsOfAPageAreOneValidProject(String page, @TempDir Path folder) throws IOException {
    String text = Files.readString(Path.of(page));
    Map<Boolean, List<String>> blocks =
        BLOCK
            .matcher(text)
            .results()
            .filter(block -> block.group(1).equals("sql"))
            .collect(
                Collectors.partitioningBy(
                    block -> block.group(2).equals("generated"),
                    Collectors.mapping(block -> block.group(3), Collectors.toList())));
    Compilation compilation =
        Compilation.of(
            TestProject.offline(folder).spec(String.join("\n", blocks.get(false))).folder);
    assertThat(compilation.problems()).isEmpty();
    assertThat(compilation.files()).hasSizeGreaterThan(1);
    blocks
        .get(true)
        .forEach(
            sql ->
                assertThat(String.join("\n", compilation.files().values())).contains(sql.strip()));
  }

  /**
   * The size of a Parquet file depends on the platform, and the ids and times of runs on the clock.
   */
  private static String withoutVarying(String output) {
    return ID.matcher(output.replaceAll("[\\d.]+ (kB|bytes)", "some bytes"))
        .replaceAll("an id")
        .replaceAll("(?<=an id  )[\\d-]+ [\\d:]+", "a time");
  }
}
