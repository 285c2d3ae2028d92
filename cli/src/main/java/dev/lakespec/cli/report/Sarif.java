package dev.lakespec.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Version;
import java.util.List;

/** Diagnostics as SARIF 2.1.0, for code scanning and editors. */
public final class Sarif {
  private Sarif() {}

  public static ObjectNode of(List<Diagnostic> diagnostics, RepositoryPaths paths) {
    ObjectNode document =
        Json.object()
            .put("$schema", "https://json.schemastore.org/sarif-2.1.0.json")
            .put("version", "2.1.0");
    ObjectNode run = document.putArray("runs").addObject();
    ArrayNode rules =
        run.putObject("tool")
            .putObject("driver")
            .put("name", "Lakespec")
            .put("version", Version.NUMBER)
            .putArray("rules");
    List<Code> codes = diagnostics.stream().map(Diagnostic::code).distinct().sorted().toList();
    for (Code code : codes) {
      ObjectNode rule = rules.addObject().put("id", code.id());
      rule.set("shortDescription", message(code.title()));
      rule.set("fullDescription", message(code.explanation()));
      rule.set("help", message(code.explanation()));
      rule.putObject("defaultConfiguration").put("level", code.isWarning() ? "warning" : "error");
    }
    ArrayNode results = run.put("columnKind", "unicodeCodePoints").putArray("results");
    for (Diagnostic each : diagnostics) {
      ObjectNode result =
          results
              .addObject()
              .put("ruleId", each.code().id())
              .put("ruleIndex", codes.indexOf(each.code()))
              .put("level", each.severity());
      // SARIF reads {@code [text](target)} as a link, so escape a bracket that comes before a
      // parenthesis.
      result.set("message", message(each.withHint().replaceAll("[\\[\\]](?=\\()", "\\\\$0")));
      Span span = each.span();
      ObjectNode location = result.putArray("locations").addObject().putObject("physicalLocation");
      location.putObject("artifactLocation").put("uri", uri(paths.of(span.file())));
      location
          .putObject("region")
          .put("startLine", span.line())
          .put("startColumn", span.column())
          .put("endLine", span.atEnd().line())
          .put("endColumn", span.atEnd().column());
    }
    return document;
  }

  /** The document for a check that could not run at all. */
  public static ObjectNode failed(String error, RepositoryPaths paths) {
    ObjectNode document = of(List.of(), paths);
    document
        .withObject("/runs/0")
        .putArray("invocations")
        .addObject()
        .put("executionSuccessful", false)
        .putArray("toolExecutionNotifications")
        .addObject()
        .put("level", "error")
        .set("message", message(error));
    return document;
  }

  private static ObjectNode message(String text) {
    return Json.object().put("text", text);
  }

  private static String uri(String path) {
    return java.net.URLEncoder.encode(path, UTF_8).replace("+", "%20").replace("%2F", "/");
  }
}
