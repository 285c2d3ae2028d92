package dev.lakespec.bench;

import dev.lakespec.compiler.threads.DeepStack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DidSaveTextDocumentParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.MessageActionItem;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.ShowMessageRequestParams;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.lsp4j.WorkspaceSymbolParams;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;

/** Types in one spec of a large project, and times the language server's answers. */
final class EditorSuite implements LanguageClient {
  private static final String FILE = "models/e4_0.lake";

  /**
   * A fast typist's pause between two keys, and the longer one after every tenth, in which the
   * whole check starts.
   */
  private static final long KEY_MILLIS = 60;

  private static final long THOUGHT_MILLIS = 250;

  private final Stopwatch watch;
  private final BlockingQueue<PublishDiagnosticsParams> published = new LinkedBlockingQueue<>();

  EditorSuite(Stopwatch watch) {
    this.watch = watch;
  }

  void round(Path folder) throws IOException, InterruptedException {
    type(folder.resolve("small"), 1_000, 1_000);
    type(folder.resolve("large"), 10_000, 200);
  }

  private void type(Path folder, int entities, int edits) throws IOException, InterruptedException {
    new SyntheticLake(entities).writeLakespec(folder);
    String label = String.format(Locale.ROOT, "%,d entities: ", entities);
    String uri = folder.resolve(FILE).toUri().toString();
    String text = Files.readString(folder.resolve(FILE));
    long start = System.nanoTime();
    Process process =
        watch.lakespec(folder, "lsp").redirectError(ProcessBuilder.Redirect.INHERIT).start();
    try {
      Launcher<LanguageServer> launcher =
          LSPLauncher.createClientLauncher(
              this,
              process.getInputStream(),
              process.getOutputStream(),
              Executors.newCachedThreadPool(DeepStack::thread),
              messages -> messages);
      var unused = launcher.startListening();
      LanguageServer server = launcher.getRemoteProxy();
      server.initialize(new InitializeParams()).join();
      TextDocumentService documents = server.getTextDocumentService();
      documents.didOpen(new DidOpenTextDocumentParams(new TextDocumentItem(uri, "lake", 0, text)));
      awaitWholeCheck(server);
      watch.add(label + "start and first check", secondsSince(start));
      Position inSelect =
          new Position((int) text.substring(0, text.lastIndexOf("AS ")).lines().count() - 1, 2);
      List<Double> diagnostics = new ArrayList<>();
      List<Double> completions = new ArrayList<>();
      for (int edit = 1; edit <= edits; edit++) {
        // Every text is new, and every other one has a mistake.
        boolean isWrong = edit % 2 == 1;
        start = System.nanoTime();
        documents.didChange(
            new DidChangeTextDocumentParams(
                new VersionedTextDocumentIdentifier(uri, edit),
                List.of(
                    new TextDocumentContentChangeEvent(
                        text.replace(
                            "count0 > ", (isWrong ? "cuont0 - " : "count0 - ") + edit + " > ")))));
        long typed = start;
        CompletableFuture<Double> completed =
            documents
                .completion(new CompletionParams(new TextDocumentIdentifier(uri), inSelect))
                .thenApply(
                    items ->
                        items.getRight().getItems().stream()
                            .filter(item -> item.getLabel().equals("count3"))
                            .findFirst()
                            .map(any -> secondsSince(typed))
                            .orElseThrow());
        awaitDiagnostics(edit, isWrong);
        diagnostics.add(secondsSince(start));
        completions.add(completed.join());
        Thread.sleep(edit % 10 == 0 ? THOUGHT_MILLIS : KEY_MILLIS);
        if (edit == edits / 4 || edit == edits) {
          documents.didSave(new DidSaveTextDocumentParams(new TextDocumentIdentifier(uri)));
          start = System.nanoTime();
          awaitWholeCheck(server);
          watch.add(label + "a whole check", secondsSince(start));
          watch.add(
              label + "heap after " + edit + " edits", Stopwatch.liveMegabytes(process), "MB");
        }
      }
      watch.add(label + "diagnostics, 95th percentile", 1000 * percentile(diagnostics), "ms");
      watch.add(label + "completion, 95th percentile", 1000 * percentile(completions), "ms");
    } finally {
      process.destroy();
      process.waitFor();
    }
  }

  private static void awaitWholeCheck(LanguageServer server) {
    server.getWorkspaceService().symbol(new WorkspaceSymbolParams("e4_0")).join();
  }

  private void awaitDiagnostics(int version, boolean isWrong)
      throws IOException, InterruptedException {
    PublishDiagnosticsParams next = published.take();
    while (!Integer.valueOf(version).equals(next.getVersion())) {
      next = published.take();
    }
    if (next.getDiagnostics().isEmpty() == isWrong) {
      throw new IOException("the diagnostics of edit " + version + " are " + next.getDiagnostics());
    }
  }

  private static double secondsSince(long start) {
    return (System.nanoTime() - start) / 1e9;
  }

  private static double percentile(List<Double> times) {
    return times.stream().sorted().skip(times.size() * 95L / 100).findFirst().orElseThrow();
  }

  @Override
  public void publishDiagnostics(PublishDiagnosticsParams diagnostics) {
    published.add(diagnostics);
  }

  @Override
  public void showMessage(MessageParams message) {
    System.err.println(message.getMessage());
  }

  @Override
  public void logMessage(MessageParams message) {
    showMessage(message);
  }

  @Override
  public void telemetryEvent(Object event) {
    System.err.println(event);
  }

  @Override
  public CompletableFuture<MessageActionItem> showMessageRequest(ShowMessageRequestParams request) {
    throw new UnsupportedOperationException(request.getMessage());
  }
}
