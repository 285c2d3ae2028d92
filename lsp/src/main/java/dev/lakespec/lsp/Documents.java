package dev.lakespec.lsp;

import dev.lakespec.lsp.names.Edit;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.WorkspaceEdit;

/** The documents that the editor has open, with their unsaved text. */
final class Documents {
  /** {@code file} has the text with {@code \n} between its lines, as the compiler takes it. */
  record Document(String uri, int version, SourceFile file) {}

  private final Places places;
  private final Map<String, Document> byUri = new ConcurrentHashMap<>();

  Documents(Places places) {
    this.places = places;
  }

  Document open(TextDocumentItem item) {
    return keep(item.getUri(), item.getVersion(), item.getText());
  }

  Optional<Document> change(DidChangeTextDocumentParams change) {
    return get(change.getTextDocument().getUri())
        .map(
            document -> {
              SourceFile file = document.file();
              for (TextDocumentContentChangeEvent event : change.getContentChanges()) {
                Range range = event.getRange();
                file =
                    new SourceFile(
                        file.path(),
                        range == null
                            ? event.getText()
                            : file.text().substring(0, Places.offsetOf(file, range.getStart()))
                                + event.getText().replaceAll("\r\n?", "\n")
                                + file.text().substring(Places.offsetOf(file, range.getEnd())));
              }
              return keep(document.uri(), change.getTextDocument().getVersion(), file.text());
            });
  }

  private Document keep(String uri, int version, String text) {
    Document document =
        new Document(uri, version, new SourceFile(places.pathOf(uri).orElse(""), text));
    byUri.put(uri, document);
    return document;
  }

  void close(String uri) {
    byUri.remove(uri);
  }

  Optional<Document> get(String uri) {
    return Optional.ofNullable(byUri.get(uri));
  }

  Optional<Document> ofSpec(String path) {
    return byUri.values().stream().filter(each -> each.file().path().equals(path)).findFirst();
  }

  /** The URI of a spec, as the editor spells it if the spec is open. */
  String uriOf(String path) {
    return ofSpec(path).map(Document::uri).orElseGet(() -> places.uriOf(path));
  }

  Location locationOf(Span span) {
    return new Location(uriOf(span.file().path()), Places.rangeOf(span));
  }

  WorkspaceEdit editOf(List<Edit> edits) {
    Map<String, List<TextEdit>> changes = new LinkedHashMap<>();
    Edit.byFile(edits).forEach((file, own) -> changes.put(uriOf(file.path()), textEdits(own)));
    return new WorkspaceEdit(changes);
  }

  /** Edits that touch become one, since editors differ in the order that they give them. */
  private static List<TextEdit> textEdits(List<Edit> edits) {
    List<Edit> joined = new ArrayList<>();
    for (Edit edit : edits) {
      Edit last =
          !joined.isEmpty() && Lists.last(joined).span().end() == edit.span().start()
              ? joined.remove(joined.size() - 1)
              : null;
      joined.add(
          last == null
              ? edit
              : new Edit(last.span().through(edit.span()), last.text() + edit.text()));
    }
    return joined.stream()
        .map(edit -> new TextEdit(Places.rangeOf(edit.span()), edit.text()))
        .toList();
  }
}
