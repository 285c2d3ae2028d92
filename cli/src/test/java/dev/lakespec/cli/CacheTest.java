package dev.lakespec.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code check} and {@code compile} remember may change nothing but their speed. */
class CacheTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int EDITS = Integer.getInteger("edits", 40);

  /** A pattern, and what one of its matches may become. */
  private static final List<List<String>> CHANGES =
      List.of(
          List.of("\\b(BIGINT|INT)\\b", "BIGINT", "INT", "DECIMAL(20, 0)", "STRING"),
          List.of("\\bSTRING\\b(?=,)", "STRING SENSITIVE", "STRING NOT NULL", "STRING COMMENT 'a'"),
          List.of(" (SENSITIVE|DECLASSIFIED|NOT NULL|STREAM|HISTORY)\\b", ""),
          List.of("(?m)^ENTITY|\\bFROM\\b", "\n\n$0", "-- moved\n$0", "/* 湖 */ $0"),
          List.of("\\bSELECT ", "SELECT 1 AS added, ", "SELECT  ", "select ", "SELECT DISTINCT "),
          List.of("(?m)^  \\w+ +STRING,\n", "", "$0  added DATE,\n"),
          List.of("\\b(id|email|country|amount)\\b", "ID", "email", "country", "unknown"),
          List.of("\\b(count|sum)\\(", "max(", "count(", "sum(", "cuont("),
          List.of("\\b\\d+\\b", "2", "3.5"),
          List.of("QUARANTINE", "DROP ROW", "FAIL UPDATE"),
          List.of("'\\w+'", "'other'"),
          List.of("[,;)]", ""));

  @TempDir Path temporary;

  @ParameterizedTest
  @CsvSource({"shop, false", "privacy, true", "cdc, true", "warehouse, true"})
  void afterAnyEditsAWarmCompileIsAColdOne(String sample, boolean inParts) throws IOException {
    Random random = new Random(SEED);
    TestProject warm = TestProject.offline(Files.createDirectory(temporary.resolve("warm")));
    TestProject cold = TestProject.offline(Files.createDirectory(temporary.resolve("cold")));
    Map<String, String> valid = filesIn(warm.copy(sample).folder);
    valid.keySet().removeIf(path -> !path.matches("\\w+\\.lake"));
    if (inParts) {
      for (String path : valid.keySet()) {
        warm.delete(path);
      }
      valid = inParts(valid);
      // With these, the specs around an edit are a small part of the project.
      for (int number = 0; number < 2 * valid.size(); number++) {
        warm.write("empty/" + number + ".lake", "");
        cold.write("empty/" + number + ".lake", "");
      }
    }
    int accepted = 0;
    for (int step = 0; step < EDITS; step++) {
      Map<String, String> specs = edited(valid, random);
      for (Map.Entry<String, String> spec : specs.entrySet()) {
        warm.write(spec.getKey(), spec.getValue());
        cold.write(spec.getKey(), spec.getValue());
      }
      for (String left : List.of(".lakespec", "generated")) {
        FileUtils.deleteDirectory(cold.folder.resolve(left).toFile());
      }
      TestProject.Result expected = cold.run("compile");
      // The second finds all as the first left it.
      for (int again = 0; again < 2; again++) {
        TestProject.Result actual = warm.run("compile");
        assertThat(actual.err()).as("edit %d of %s", step, specs).isEqualTo(expected.err());
        assertThat(actual.status()).isEqualTo(expected.status());
      }
      if (expected.status() == 0) {
        accepted++;
        valid = specs;
        assertThat(generatedIn(warm)).as("edit %d of %s", step, specs).isEqualTo(generatedIn(cold));
      } else {
        assertThat(warm.run("check", "--format=json"))
            .isEqualTo(cold.run("check", "--format=json"));
      }
    }
    assertThat(accepted).isBetween(EDITS / 5, EDITS - EDITS / 10);
  }

  /** The same statements, in as many files as blank lines allow. */
  private static Map<String, String> inParts(Map<String, String> specs) {
    Map<String, String> parts = new TreeMap<>();
    specs
        .values()
        .forEach(
            text ->
                Pattern.compile("(?<=;\n)\n(?! )")
                    .splitAsStream(text)
                    .forEach(part -> parts.put(parts.size() + ".lake", part)));
    return parts;
  }

  private static Map<String, String> edited(Map<String, String> specs, Random random) {
    while (true) {
      String path = List.copyOf(specs.keySet()).get(random.nextInt(specs.size()));
      List<String> change = CHANGES.get(random.nextInt(CHANGES.size()));
      String text = specs.get(path);
      List<MatchResult> places = Pattern.compile(change.get(0)).matcher(text).results().toList();
      if (!places.isEmpty()) {
        MatchResult place = places.get(random.nextInt(places.size()));
        String now = change.get(1 + random.nextInt(change.size() - 1)).replace("$0", place.group());
        Map<String, String> changed = new TreeMap<>(specs);
        changed.put(path, text.substring(0, place.start()) + now + text.substring(place.end()));
        return changed;
      }
    }
  }

  @Test
  void aDamagedCacheIsRebuilt() throws IOException {
    TestProject project = TestProject.offline(temporary).copy("shop");
    Map<String, String> expected = generatedIn(project);
    project.run("compile").ok();
    Random random = new Random(SEED);
    for (int round = 0; round < 6; round++) {
      for (String name : List.of("outcome", "answers")) {
        Path file = project.folder.resolve(".lakespec/.cache/" + name);
        byte[] bytes = Files.readAllBytes(file);
        bytes[random.nextInt(bytes.length)] ^= 1;
        Files.write(file, Arrays.copyOf(bytes, new int[] {0, 99, bytes.length}[round % 3]));
      }
      assertThat(project.run("compile").ok().err()).isEmpty();
      assertThat(generatedIn(project)).isEqualTo(expected);
      assertThat(Files.size(project.folder.resolve(".lakespec/.cache/answers"))).isGreaterThan(99);
    }
    project.delete(".lakespec/.cache");
    project.write(".lakespec/.cache", "no folder").run("compile", "--check").ok();
  }

  @Test
  void generatedFilesAreLookedAtThoughNoSpecChanged() throws IOException {
    TestProject project = TestProject.offline(temporary).copy("shop");
    Map<String, String> expected = generatedIn(project);
    project.run("compile").ok();
    String path = "generated/" + expected.keySet().iterator().next();
    project.write(path, Files.readString(project.folder.resolve(path)) + "\n");
    project.run("compile", "--check").failed(1, "stale");
    project.run("compile").ok();
    project.delete(path);
    project.run("compile").ok();
    assertThat(generatedIn(project)).isEqualTo(expected);
  }

  @Test
  void compilesAtOnceLeaveWhatOneWould() throws Exception {
    TestProject project = TestProject.offline(temporary).copy("shop");
    Map<String, String> expected = generatedIn(project);
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      for (int round = 0; round < 10; round++) {
        FileUtils.deleteDirectory(project.folder.resolve(".lakespec").toFile());
        project.delete("generated");
        Callable<TestProject.Result> compile = () -> project.run("compile");
        for (Future<TestProject.Result> each :
            threads.invokeAll(List.of(compile, compile, compile, compile))) {
          each.get().ok();
        }
        assertThat(generatedIn(project)).isEqualTo(expected);
        assertThat(project.run("compile").ok().out()).contains("up to date");
      }
    } finally {
      threads.shutdown();
    }
  }

  private static Map<String, String> generatedIn(TestProject project) throws IOException {
    return filesIn(project.folder.resolve("generated"));
  }

  private static Map<String, String> filesIn(Path folder) throws IOException {
    Map<String, String> texts = new TreeMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        texts.put(folder.relativize(file).toString(), Files.readString(file));
      }
    }
    return texts;
  }
}
