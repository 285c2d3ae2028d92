package dev.lakespec.compiler;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.lakespec.compiler.diagnostic.DiagnosticPrinter;
import dev.lakespec.compiler.internal.front.source.ProjectFiles;
import dev.lakespec.program.plan.Consent;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.PlanPrinter;
import dev.lakespec.program.plan.PlanScript;
import dev.lakespec.program.plan.Review;
import dev.lakespec.program.plan.RuleChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Each folder under {@code cases/} is a test. {@code -Dgolden.update=true} rewrites {@code
 * expected/}.
 */
class GoldenCasesTest {
  static final Path CASES = Path.of("src/test/resources/cases");

  @TestFactory
  List<DynamicTest> cases() throws IOException {
    try (Stream<Path> folders = Files.walk(CASES, 2)) {
      return folders
          .filter(folder -> CASES.relativize(folder).getNameCount() == 2)
          .sorted()
          .map(
              folder ->
                  dynamicTest(
                      CASES.relativize(folder).toString(),
                      () -> compare(folder.resolve("expected"), actual(folder))))
          .toList();
    }
  }

  private static Map<String, String> actual(Path folder) throws IOException {
    String kind = folder.getParent().getFileName().toString();
    Compilation project =
        Specs.check(ProjectFiles.read(folder.resolve(kind.equals("plan") ? "after" : "spec")));
    Map<String, String> files = new TreeMap<>();
    files.put("diagnostics.txt", new DiagnosticPrinter(false).print(project.diagnostics()));
    assertThat(project.hasErrors() && !kind.equals("check"))
        .as(files.get("diagnostics.txt"))
        .isFalse();
    if (kind.equals("compile")) {
      files.putAll(project.files());
      project
          .environments()
          .forEach(
              name -> RoundTrips.assertFilesGiveTheJob(project.deployment(name).orElseThrow()));
    } else if (kind.equals("plan")) {
      Deployment before =
          Specs.check(ProjectFiles.read(folder.resolve("before")))
              .deployment("local")
              .orElseThrow();
      Deployment after = project.deployment("local").orElseThrow();
      Review review = after.reviewFrom(before);
      Plan plan = review.plan();
      List<RuleChange> changes = review.ruleChanges();
      files.put(
          "refusals.txt",
          plan.refusals().stream()
              .map(each -> each.object() + ": " + each.message() + "\n")
              .collect(joining()));
      if (plan.refusals().isEmpty()) {
        files.put(
            "plan.txt",
            PlanPrinter.text(
                plan, changes, new Consent(List.of(), after).lacking(plan.needs()), false));
        files.put("plan.sql", PlanScript.write(plan, changes, after.address().lake()));
        RoundTrips.assertScriptGives(plan, files.get("plan.sql"));
      }
    }
    files.values().removeIf(String::isEmpty);
    return files;
  }

  private static void compare(Path expected, Map<String, String> actual) throws IOException {
    if (Boolean.getBoolean("golden.update")) {
      for (String name : read(expected).keySet()) {
        Files.delete(expected.resolve(name));
      }
      for (Map.Entry<String, String> file : actual.entrySet()) {
        Files.createDirectories(expected.resolve(file.getKey()).getParent());
        Files.writeString(expected.resolve(file.getKey()), file.getValue());
      }
    }
    Map<String, String> stored = read(expected);
    assertThat(actual.keySet()).isNotEmpty().isEqualTo(stored.keySet());
    stored.forEach(
        (name, text) -> assertThat(actual.get(name)).as(expected + "/" + name).isEqualTo(text));
  }

  private static Map<String, String> read(Path folder) throws IOException {
    Map<String, String> files = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(Files.createDirectories(folder))) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        files.put(folder.relativize(file).toString().replace('\\', '/'), Files.readString(file));
      }
    }
    return files;
  }
}
