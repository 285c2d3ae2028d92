package dev.lakespec.lsp;

import static java.util.stream.Collectors.groupingBy;

import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.eclipse.lsp4j.DiagnosticSeverity;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.services.LanguageClient;
import org.jspecify.annotations.Nullable;

/** Sends diagnostics to the editor. */
final class Publisher {
  private final LanguageClient client;
  private final Documents documents;

  /** What the editor shows for each spec that has diagnostics. */
  private final Map<String, List<org.eclipse.lsp4j.Diagnostic>> shown = new HashMap<>();

  Publisher(LanguageClient client, Documents documents) {
    this.client = client;
    this.documents = documents;
  }

  /**
   * Sends those of one spec, also if they have not changed, so that the editor hears about each
   * version.
   */
  void sendOne(String path, @Nullable Integer version, Compilation project) {
    send(path, version, byPath(project).getOrDefault(path, List.of()));
  }

  /** Sends those of each spec for which the editor shows others. */
  void sendAll(Compilation project) {
    Map<String, List<org.eclipse.lsp4j.Diagnostic>> found = byPath(project);
    for (String path :
        new TreeSet<>(Lists.concat(List.copyOf(shown.keySet()), List.copyOf(found.keySet())))) {
      if (!Objects.equals(found.get(path), shown.get(path))) {
        send(
            path,
            documents.ofSpec(path).map(Documents.Document::version).orElse(null),
            found.getOrDefault(path, List.of()));
      }
    }
  }

  private void send(
      String path, @Nullable Integer version, List<org.eclipse.lsp4j.Diagnostic> diagnostics) {
    shown.compute(path, (any, earlier) -> diagnostics.isEmpty() ? null : diagnostics);
    client.publishDiagnostics(
        new PublishDiagnosticsParams(documents.uriOf(path), diagnostics, version));
  }

  private static Map<String, List<org.eclipse.lsp4j.Diagnostic>> byPath(Compilation project) {
    // A library has no file to show a diagnostic in, so the first spec stands in for it.
    String first =
        project.syntax().files().stream().findFirst().map(each -> each.file().path()).orElse("");
    return project.diagnostics().stream()
        .collect(
            groupingBy(
                each -> each.span().file().isLibrary() ? first : each.span().file().path(),
                Collectors.mapping(Publisher::converted, Collectors.toList())));
  }

  static org.eclipse.lsp4j.Diagnostic converted(Diagnostic diagnostic) {
    Span span = diagnostic.span();
    return new org.eclipse.lsp4j.Diagnostic(
        Places.rangeOf(span.file().isLibrary() ? new Span(span.file(), 0, 0) : span),
        (span.file().isLibrary() ? span + ": " : "") + diagnostic.withHint(),
        diagnostic.isError() ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
        "lakespec",
        diagnostic.code().id());
  }
}
