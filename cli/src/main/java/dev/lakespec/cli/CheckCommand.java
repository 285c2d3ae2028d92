package dev.lakespec.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.compiler.internal.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.diagnostic.DiagnosticPrinter;
import dev.lakespec.compiler.internal.project.Project;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.compiler.internal.text.Json;
import dev.lakespec.compiler.internal.text.Name;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code lakespec check}. */
@Command(name = "check", description = "Report every problem in the spec, offline.")
final class CheckCommand extends ProjectCommand {
  enum Format {
    TEXT,
    JSON,
    SARIF,
    GITHUB
  }

  @Option(names = "--format", paramLabel = "text|json", description = "Default: text.")
  Format format = Format.TEXT;

  @Option(names = "--strict", description = "Fail on warnings too.")
  boolean strict;

  @Override
  int execute() throws IOException {
    if (format == Format.SARIF || format == Format.GITHUB) {
      throw wrongUsage("`--format " + Name.key(format.name()) + "` is not supported yet");
    }
    Project project = checkAll();
    List<Diagnostic> diagnostics = project.diagnostics();
    long errors = diagnostics.stream().filter(Diagnostic::isError).count();
    if (format == Format.JSON) {
      print(json(diagnostics));
    } else if (diagnostics.isEmpty()) {
      terminal()
          .out()
          .println(
              "No problems in " + Display.count(project.model().entities().size(), "entity") + ".");
    } else {
      terminal().err().print(new DiagnosticPrinter(terminal().colourErr()).print(diagnostics));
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
