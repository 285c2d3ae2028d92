package dev.lakespec.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.cli.report.TestReports;
import dev.lakespec.cli.terminal.TestPrinter;
import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.testing.TestCase;
import dev.lakespec.program.testing.TestResult;
import dev.lakespec.program.testing.TestSuite;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.runtime.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code lakespec test}. */
@Command(
    name = "test",
    description = "Run the spec's unit tests, on tables in memory.",
    footer = {
      "  lakespec test",
      "  lakespec test late_delete --watch",
      "  lakespec test --format junit > tests.xml"
    })
final class TestCommand extends ProjectCommand {
  enum Format {
    TEXT,
    JSON,
    JUNIT
  }

  @Parameters(
      paramLabel = "NAME",
      description = "The tests to run; * stands for any text. Default: all.")
  List<String> names = List.of();

  @Option(
      names = "--watch",
      description = "Stay, and run a test again whenever an edit affects it.")
  boolean watch;

  @Option(names = "--format", paramLabel = "text|json|junit", description = "Default: text.")
  Format format = Format.TEXT;

  /** The last result of each test, with what it depended on. */
  private final Map<String, Earlier> earlier = new HashMap<>();

  private record Earlier(TestCase test, List<Object> inputs, TestResult result) {}

  @Override
  int execute() throws IOException {
    Workspace workspace = workspace();
    try (Sandbox sandbox = new Sandbox(folder)) {
      if (!watch) {
        return runOnce(workspace, sandbox);
      }
      Watcher watcher =
          new Watcher(
              workspace,
              () ->
                  earlier.values().stream()
                      .flatMap(each -> filesOf(each.test()).stream())
                      .toList());
      watcher.repeat(terminal(), () -> runOnce(workspace, sandbox));
      return ExitStatus.DONE;
    }
  }

  private int runOnce(Workspace workspace, Sandbox sandbox) throws IOException {
    Compilation project =
        workspace.compile(
            all ->
                environment != null || all.contains("local")
                    ? chosenAmong(all)
                    : all.stream().limit(1).toList());
    requireKnownEnvironment(project.result());
    TestSuite suite = requireValid(project).tests();
    List<TestCase> chosen = chosenIn(suite.tests());
    Map<String, List<Object>> inputs = new HashMap<>();
    for (TestCase test : chosen) {
      inputs.put(test.name(), List.of(test, suite.settings(), Watcher.stampsOf(filesOf(test))));
    }
    earlier
        .entrySet()
        .removeIf(each -> !each.getValue().inputs().equals(inputs.get(each.getKey())));
    Map<String, TestCase> due =
        chosen.stream()
            .filter(test -> !earlier.containsKey(test.name()))
            .collect(toMap(TestCase::name, test -> test, (one, other) -> one, LinkedHashMap::new));
    TestPrinter printer = new TestPrinter(terminal().colourOut());
    sandbox.run(
        new TestSuite(suite.settings(), List.copyOf(due.values())),
        result -> {
          earlier.put(
              result.name(),
              new Earlier(
                  requireNonNull(due.get(result.name())),
                  requireNonNull(inputs.get(result.name())),
                  result));
          if (format == Format.TEXT) {
            terminal().out().print(printer.of(result));
          }
        });
    List<TestResult> results =
        chosen.stream().map(test -> requireNonNull(earlier.get(test.name())).result()).toList();
    terminal()
        .out()
        .print(
            switch (format) {
              case TEXT -> printer.summary(results);
              case JSON -> Json.write(TestReports.json(results));
              case JUNIT -> TestReports.junit(results);
            });
    return results.stream().allMatch(TestResult::passed) ? ExitStatus.DONE : ExitStatus.PROBLEM;
  }

  private List<Path> filesOf(TestCase test) {
    return test.files().stream()
        .flatMap(file -> Watcher.localPath(file.path(), folder).stream())
        .toList();
  }

  private List<TestCase> chosenIn(List<TestCase> tests) {
    for (String name : names) {
      if (tests.stream().noneMatch(test -> matches(test, name))) {
        String message =
            "there is no test `"
                + name
                + "`"
                + Suggestions.nearest(name, tests.stream().map(TestCase::name).toList())
                    .map(near -> "; did you mean `" + near + "`?")
                    .orElse("");
        throw earlier.isEmpty() ? wrongUsage(message) : new LakeFailure(message, null);
      }
    }
    return tests.stream()
        .filter(test -> names.isEmpty() || names.stream().anyMatch(name -> matches(test, name)))
        .toList();
  }

  private static boolean matches(TestCase test, String pattern) {
    return FilenameUtils.wildcardMatch(test.name(), pattern, IOCase.INSENSITIVE);
  }

  @Override
  Optional<ObjectNode> emptyDocument() {
    return format == Format.JSON ? Optional.of(TestReports.json(List.of())) : Optional.empty();
  }
}
