package dev.lakespec.lsp;

import static java.util.Objects.requireNonNullElseGet;

import dev.lakespec.compiler.threads.DeepStack;
import dev.lakespec.program.text.Version;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.CodeActionKind;
import org.eclipse.lsp4j.CodeActionOptions;
import org.eclipse.lsp4j.CodeLensOptions;
import org.eclipse.lsp4j.CompletionOptions;
import org.eclipse.lsp4j.DidChangeWatchedFilesCapabilities;
import org.eclipse.lsp4j.DidChangeWatchedFilesRegistrationOptions;
import org.eclipse.lsp4j.ExecuteCommandOptions;
import org.eclipse.lsp4j.FileSystemWatcher;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializeResult;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.Registration;
import org.eclipse.lsp4j.RegistrationParams;
import org.eclipse.lsp4j.RenameOptions;
import org.eclipse.lsp4j.ServerCapabilities;
import org.eclipse.lsp4j.ServerInfo;
import org.eclipse.lsp4j.SetTraceParams;
import org.eclipse.lsp4j.TextDocumentSyncKind;
import org.eclipse.lsp4j.TextDocumentSyncOptions;
import org.eclipse.lsp4j.WorkspaceClientCapabilities;
import org.eclipse.lsp4j.WorkspaceFolder;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.eclipse.lsp4j.services.WorkspaceService;
import org.jspecify.annotations.Nullable;

/** The language server of one project, from its start to its exit. */
public final class LakeServer implements LanguageServer {
  /**
   * What the command line says.
   *
   * @param folder the project; if null, it is the folder that the editor has open
   * @param environment the one that lenses are about; if null, {@code local} or else the first
   */
  public record Options(
      @Nullable Path folder, @Nullable String environment, Map<String, String> variables) {}

  private final Options options;
  private final CompletableFuture<LanguageClient> client = new CompletableFuture<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private volatile @Nullable Session session;
  private volatile boolean wasShutDown;

  private LakeServer(Options options) {
    this.options = options;
  }

  /**
   * Serves until the editor says {@code exit} or closes the input. Returns whether it said {@code
   * shutdown} before.
   */
  public static boolean serve(InputStream in, OutputStream out, Options options) {
    LakeServer server = new LakeServer(options);
    Launcher<LanguageClient> launcher =
        LSPLauncher.createServerLauncher(
            server,
            in,
            out,
            Executors.newCachedThreadPool(DeepStack::thread),
            messages -> messages);
    server.client.complete(launcher.getRemoteProxy());
    Future<Void> listening = launcher.startListening();
    DeepStack.thread(
            () -> {
              try {
                DeepStack.await(listening);
              } finally {
                server.exit();
              }
            })
        .start();
    return server.ended.join();
  }

  private Session session() {
    Session started = session;
    if (started == null) {
      throw new ResponseErrorException(
          new ResponseError(
              ResponseErrorCode.ServerNotInitialized, "send `initialize` first", null));
    }
    return started;
  }

  @Override
  public CompletableFuture<InitializeResult> initialize(InitializeParams editor) {
    session =
        new Session(
            client.join(),
            requireNonNullElseGet(editor.getCapabilities(), ClientCapabilities::new),
            folderFor(editor).toAbsolutePath().normalize(),
            options);
    session().checker.changed(null);
    TextDocumentSyncOptions sync = new TextDocumentSyncOptions();
    sync.setOpenClose(true);
    sync.setChange(TextDocumentSyncKind.Incremental);
    sync.setSave(true);
    ServerCapabilities offered = new ServerCapabilities();
    offered.setTextDocumentSync(sync);
    offered.setCompletionProvider(new CompletionOptions(false, List.of(".")));
    offered.setHoverProvider(true);
    offered.setDefinitionProvider(true);
    offered.setReferencesProvider(true);
    offered.setDocumentSymbolProvider(true);
    offered.setWorkspaceSymbolProvider(true);
    offered.setDocumentFormattingProvider(true);
    offered.setRenameProvider(new RenameOptions(true));
    offered.setCodeActionProvider(new CodeActionOptions(List.of(CodeActionKind.QuickFix)));
    offered.setCodeLensProvider(new CodeLensOptions(false));
    offered.setExecuteCommandProvider(
        new ExecuteCommandOptions(List.of(Lenses.SHOW_SQL, Lenses.SHOW_MIGRATION)));
    return CompletableFuture.completedFuture(
        new InitializeResult(offered, new ServerInfo("lakespec", Version.NUMBER)));
  }

  @SuppressWarnings("deprecation") // Some editors send only rootUri.
  private Path folderFor(InitializeParams editor) {
    return Optional.ofNullable(options.folder())
        .or(
            () ->
                Stream.concat(
                        Stream.ofNullable(editor.getWorkspaceFolders())
                            .flatMap(List::stream)
                            .map(WorkspaceFolder::getUri),
                        Stream.ofNullable(editor.getRootUri()))
                    .flatMap(uri -> Places.fileOf(uri).stream())
                    .findFirst())
        .orElse(Path.of(""));
  }

  @Override
  public void initialized(InitializedParams unused) {
    if (session()
        .can(
            all ->
                all.map(ClientCapabilities::getWorkspace)
                    .map(WorkspaceClientCapabilities::getDidChangeWatchedFiles)
                    .map(DidChangeWatchedFilesCapabilities::getDynamicRegistration))) {
      var unusedAnswer =
          session()
              .client
              .registerCapability(
                  new RegistrationParams(
                      List.of(
                          new Registration(
                              "specs",
                              "workspace/didChangeWatchedFiles",
                              new DidChangeWatchedFilesRegistrationOptions(
                                  List.of(new FileSystemWatcher(Either.forLeft("**/*.lake"))))))));
    }
  }

  @Override
  public CompletableFuture<Object> shutdown() {
    wasShutDown = true;
    session().checker.stop();
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public void exit() {
    ended.complete(wasShutDown);
  }

  /** The server writes no trace. */
  @Override
  public void setTrace(SetTraceParams unused) {}

  @Override
  public TextDocumentService getTextDocumentService() {
    return new DocumentService(this::session);
  }

  @Override
  public WorkspaceService getWorkspaceService() {
    return new ProjectService(this::session);
  }
}
