package dev.lakespec.tests;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.MessageActionItem;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.ShowDocumentCapabilities;
import org.eclipse.lsp4j.ShowDocumentParams;
import org.eclipse.lsp4j.ShowDocumentResult;
import org.eclipse.lsp4j.ShowMessageRequestParams;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.lsp4j.WindowClientCapabilities;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.eclipse.lsp4j.WorkspaceFolder;
import org.eclipse.lsp4j.WorkspaceSymbolParams;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;

/**
 * An editor that has started {@code lakespec lsp} as a process. It keeps its own copy of each open
 * text.
 */
final class Editor implements LanguageClient, AutoCloseable {
  final LanguageServer server;
  final Process process;
  final List<String> messages = new CopyOnWriteArrayList<>();
  final List<String> shownDocuments = new CopyOnWriteArrayList<>();
  final List<PublishDiagnosticsParams> published = new CopyOnWriteArrayList<>();
  final Map<String, String> texts = new TreeMap<>();
  private final Path folder;
  private int version;

  Editor(Path folder) throws IOException {
    this.folder = folder;
    process =
        new ProcessBuilder(
                Processes.java(
                    System.getProperty("java.class.path"), List.of("dev.lakespec.cli.Main", "lsp")))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    Launcher<LanguageServer> launcher =
        LSPLauncher.createClientLauncher(this, process.getInputStream(), process.getOutputStream());
    var unused = launcher.startListening();
    server = launcher.getRemoteProxy();
    WindowClientCapabilities window = new WindowClientCapabilities();
    window.setShowDocument(new ShowDocumentCapabilities(true));
    InitializeParams start = new InitializeParams();
    start.setCapabilities(new ClientCapabilities(null, null, window, null));
    start.setWorkspaceFolders(List.of(new WorkspaceFolder(folder.toUri().toString(), "lake")));
    answer(server.initialize(start));
    server.initialized(new InitializedParams());
  }

  static <T> T answer(CompletableFuture<T> request) {
    return request.orTimeout(2, TimeUnit.MINUTES).join();
  }

  TextDocumentService documents() {
    return server.getTextDocumentService();
  }

  TextDocumentIdentifier id(String path) {
    return new TextDocumentIdentifier(folder.resolve(path).toUri().toString());
  }

  String pathOf(String uri) {
    return folder.relativize(Path.of(URI.create(uri))).toString();
  }

  void open(String path) throws IOException {
    texts.put(path, Files.readString(folder.resolve(path)));
    documents()
        .didOpen(
            new DidOpenTextDocumentParams(
                new TextDocumentItem(id(path).getUri(), "lake", ++version, texts.get(path))));
  }

  Position position(String path, int offset) {
    String before = texts.get(path).substring(0, offset);
    return new Position(
        StringUtils.countMatches(before, '\n'), offset - before.lastIndexOf('\n') - 1);
  }

  /** The start of the first such text. */
  Position position(String path, String text) {
    return position(path, texts.get(path).indexOf(text));
  }

  int offset(String path, Position position) {
    return (position.getLine() == 0
            ? 0
            : StringUtils.ordinalIndexOf(texts.get(path), "\n", position.getLine()) + 1)
        + position.getCharacter();
  }

  String text(String path, Range range) {
    return texts.get(path).substring(offset(path, range.getStart()), offset(path, range.getEnd()));
  }

  void replace(String path, int start, int end, String text) {
    Range range = new Range(position(path, start), position(path, end));
    texts.put(path, texts.get(path).substring(0, start) + text + texts.get(path).substring(end));
    documents()
        .didChange(
            new DidChangeTextDocumentParams(
                new VersionedTextDocumentIdentifier(id(path).getUri(), ++version),
                List.of(new TextDocumentContentChangeEvent(range, text))));
  }

  void replace(String path, String old, String text) {
    int start = texts.get(path).indexOf(old);
    replace(path, start, start + old.length(), text);
  }

  void apply(WorkspaceEdit edit) throws IOException {
    for (var file : edit.getChanges().entrySet()) {
      String path = pathOf(file.getKey());
      if (!texts.containsKey(path)) {
        open(path);
      }
      for (int at = file.getValue().size() - 1; at >= 0; at--) {
        TextEdit each = file.getValue().get(at);
        replace(
            path,
            offset(path, each.getRange().getStart()),
            offset(path, each.getRange().getEnd()),
            each.getNewText());
      }
    }
  }

  /** The diagnostics that it shows once the server has caught up, by path. */
  Map<String, List<Diagnostic>> diagnostics() {
    answer(server.getWorkspaceService().symbol(new WorkspaceSymbolParams("no such name")));
    Map<String, List<Diagnostic>> shown = new TreeMap<>();
    published.forEach(each -> shown.put(pathOf(each.getUri()), each.getDiagnostics()));
    shown.values().removeIf(List::isEmpty);
    return shown;
  }

  @Override
  public void publishDiagnostics(PublishDiagnosticsParams diagnostics) {
    published.add(diagnostics);
  }

  @Override
  public void showMessage(MessageParams message) {
    messages.add(message.getMessage());
  }

  @Override
  public void logMessage(MessageParams message) {
    showMessage(message);
  }

  @Override
  public CompletableFuture<ShowDocumentResult> showDocument(ShowDocumentParams document) {
    shownDocuments.add(document.getUri());
    return CompletableFuture.completedFuture(new ShowDocumentResult(true));
  }

  @Override
  public void telemetryEvent(Object event) {
    throw new AssertionError(event);
  }

  @Override
  public CompletableFuture<MessageActionItem> showMessageRequest(ShowMessageRequestParams request) {
    throw new AssertionError(request);
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
