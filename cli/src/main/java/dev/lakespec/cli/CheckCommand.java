package dev.lakespec.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.cli.report.Annotations;
import dev.lakespec.cli.report.RepositoryPaths;
import dev.lakespec.cli.report.Sarif;
import dev.lakespec.compiler.diagnostic.CheckResult;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.DiagnosticPrinter;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Json;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code lakespec check}. */
@Command(
    name = "check",
    description = "Report every problem in the spec, offline.",
    footer = {
      "  lakespec check",
      "  lakespec check --strict --format github     in GitHub Actions",
      "  lakespec check --format sarif > lakespec.sarif"
    })
final class CheckCommand extends ProjectCommand {
  enum Format {
    TEXT,
    JSON,
    SARIF,
    GITHUB
  }

  @Option(
      names = "--format",
      paramLabel = "text|json|sarif|github",
      description = "Default: text. github annotates a pull request from a workflow.")
  Format format = Format.TEXT;

  @Option(names = "--strict", description = "Fail on warnings too.")
  boolean strict;

  @Override
  boolean needsEngine() {
    return false;
  }

  @Override
  int execute() throws IOException {

    CheckResult result = workspace().check(environment);
    requireKnownEnvironment(result);
    List<Diagnostic> diagnostics = result.diagnostics();
    long errors = diagnostics.stream().filter(Diagnostic::isError).count();
    if (format == Format.JSON) {
      print(json(diagnostics));
    } else if (format == Format.SARIF) {
      print(Sarif.of(diagnostics, new RepositoryPaths(folder)));
    } else if (diagnostics.isEmpty()) {
      terminal()
          .out()
          .println("No problems in " + Display.count(result.entities(), "entity") + ".");
    } else {
      if (format == Format.GITHUB) {
        RepositoryPaths paths = new RepositoryPaths(folder);
        diagnostics.forEach(each -> terminal().out().println(Annotations.of(each, paths)));
      } else {
        terminal().err().print(new DiagnosticPrinter(terminal().colourErr()).print(diagnostics));
      }
      terminal()
          .out()
          .println(
              Display.count(errors, "error")
                  + ", "
                  + Display.count(diagnostics.size() - errors, "warning")
                  + ".");
    }
    return errors > 0 || (strict && !diagnostics.isEmpty()) ? ExitStatus.PROBLEM : ExitStatus.DONE;
  }

  @Override
  Optional<ObjectNode> emptyDocument() {
    return format == Format.JSON ? Optional.of(json(List.of())) : Optional.empty();
  }

  @Override
  Optional<ObjectNode> failedDocument(String error) {
    return format == Format.SARIF
        ? Optional.of(Sarif.failed(error, new RepositoryPaths(folder)))
        : super.failedDocument(error);
  }

  static ObjectNode json(List<Diagnostic> diagnostics) {
    ObjectNode document = Json.object();
    ArrayNode list = document.putArray("diagnostics");
    for (Diagnostic each : diagnostics) {
      list.addObject()
          .put("severity", each.severity())
          .put("code", each.code().id())
          .put("message", each.message())
          .put("file", each.span().file().path())
          .put("line", each.span().line())
          .put("column", each.span().column())
          .put("hint", each.hint());
    }
    return document;
  }
}
