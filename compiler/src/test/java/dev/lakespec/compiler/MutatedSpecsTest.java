package dev.lakespec.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.diagnostic.DiagnosticPrinter;
import dev.lakespec.compiler.internal.front.source.ProjectFiles;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Assertions;

/** Whatever is done to a valid spec, the compiler ends, with files or with diagnostics. */
class MutatedSpecsTest {
  private static final List<String> SPECS = new ArrayList<>();
  private static final List<String> WORDS =
      new ArrayList<>(
          List.of(
              "(",
              ")",
              ",",
              ";",
              "'",
              "`",
              "/*",
              "*/",
              "--",
              "\\",
              "${",
              "{",
              "}",
              "😀",
              "\0",
              "\n",
              "99999999999999999999",
              "''",
              "*",
              "."));

  static {
    try (Stream<Path> files = Files.walk(GoldenCasesTest.CASES)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".lake")).sorted().toList()) {
        String spec = Files.readString(file);
        SqlScanner.tokens(spec).code().stream().map(Token::text).distinct().forEach(WORDS::add);
        if (file.startsWith(GoldenCasesTest.CASES.resolve("compile"))) {
          SPECS.add(spec);
        }
      }
      ProjectFiles.read(Path.of("../samples/shop")).values().stream()
          .map(bytes -> new String(bytes, UTF_8))
          .reduce(String::concat)
          .ifPresent(SPECS::add);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  @Property(seed = "20", tries = 1_000, shrinking = ShrinkingMode.OFF)
  void noMutantCrashesOrHangs(@ForAll long seed) {
    String mutant = mutate(new Random(seed));
    // Not a measure of speed: a hang must fail the test, and not the whole build.
    Assertions.assertTimeoutPreemptively(
        Duration.ofMinutes(2),
        () -> Assertions.assertDoesNotThrow(() -> compile(mutant), mutant),
        mutant);
  }

  private static void compile(String spec) {
    Compilation project = Specs.check(spec);
    assertThat(new DiagnosticPrinter(false).print(project.diagnostics()))
        .doesNotContain("org.apache.spark", "java.lang", "scala.");
    assertThat(project.files().isEmpty()).isEqualTo(project.hasErrors());
    for (String environment : project.environments()) {
      project
          .deployment(environment)
          .ifPresent(
              each -> {
                assertThat(each.planFrom(each.catalog(), Plan.Facts.OFFLINE).steps()).isEmpty();
                RoundTrips.assertFilesGiveTheJob(each);
              });
    }
  }

  private static String mutate(Random random) {
    List<String> tokens =
        new ArrayList<>(
            SqlScanner.tokens(SPECS.get(random.nextInt(SPECS.size()))).all().stream()
                .map(Token::text)
                .toList());
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      int at = random.nextInt(tokens.size());
      int end = Math.min(tokens.size(), at + 1 + random.nextInt(12));
      switch (random.nextInt(6)) {
        case 0 -> tokens.set(at, "");
        case 1 -> tokens.set(at, WORDS.get(random.nextInt(WORDS.size())));
        case 2 -> tokens.add(at, " " + WORDS.get(random.nextInt(WORDS.size())) + " ");
        case 3 -> Collections.swap(tokens, at, random.nextInt(tokens.size()));
        case 4 -> tokens.addAll(at, List.copyOf(tokens.subList(at, end)));
        default -> tokens.subList(at, end).clear();
      }
    }
    return String.join("", tokens);
  }
}
