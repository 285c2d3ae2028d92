package dev.lakespec.lsp;

import com.google.gson.JsonPrimitive;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.lsp.names.Declaration;
import dev.lakespec.lsp.names.Draft;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.eclipse.lsp4j.MessageType;
import org.eclipse.lsp4j.ShowDocumentCapabilities;
import org.eclipse.lsp4j.ShowDocumentParams;
import org.eclipse.lsp4j.SymbolInformation;
import org.eclipse.lsp4j.WindowClientCapabilities;
import org.eclipse.lsp4j.WorkspaceSymbol;
import org.eclipse.lsp4j.WorkspaceSymbolParams;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.services.WorkspaceService;

/** Answers the editor's requests about the whole project. */
record ProjectService(Supplier<Session> session) implements WorkspaceService {
  private static final int MOST_SYMBOLS = 500;

  /** The server has no settings. */
  @Override
  public void didChangeConfiguration(DidChangeConfigurationParams unused) {}

  @Override
  public void didChangeWatchedFiles(DidChangeWatchedFilesParams changes) {
    session.get().checker.changed(null);
  }

  @Override
  public CompletableFuture<
          Either<List<? extends SymbolInformation>, List<? extends WorkspaceSymbol>>>
      symbol(WorkspaceSymbolParams request) {
    return session
        .get()
        .answer(
            names ->
                Either.forRight(
                    names.project().syntax().statements().stream()
                        .filter(statement -> !(statement instanceof Statement.Use))
                        .flatMap(statement -> Declaration.placeOf(statement).stream())
                        .filter(
                            name ->
                                !name.file().isLibrary()
                                    && Name.key(name.text()).contains(Name.key(request.getQuery())))
                        .limit(MOST_SYMBOLS)
                        .map(
                            name ->
                                new WorkspaceSymbol(
                                    name.text(),
                                    Outline.kindOf(
                                        Draft.at(name.file(), name.start())
                                            .map(Draft::kind)
                                            .orElse("")),
                                    Either.forLeft(
                                        session.get().documents.locationOf(name.trail().get(0)))))
                        .toList()));
  }

  /**
   * Runs the command of a lens. The result is the URI of the file, for an editor that cannot be
   * asked to open it.
   */
  @Override
  public CompletableFuture<Object> executeCommand(ExecuteCommandParams request) {
    Session open = session.get();
    return open.answer(
        names -> {
          if (!Set.of(Lenses.SHOW_SQL, Lenses.SHOW_MIGRATION).contains(request.getCommand())
              || request.getArguments() == null
              || request.getArguments().size() != 1
              || !(request.getArguments().get(0) instanceof JsonPrimitive entity)) {
            throw new LakeFailure(
                "the commands are "
                    + Lenses.SHOW_SQL
                    + " and "
                    + Lenses.SHOW_MIGRATION
                    + ", each with the name of an entity",
                null);
          }
          Path file = open.lenses.open(request.getCommand(), names, entity.getAsString());
          if (open.can(
              all ->
                  all.map(ClientCapabilities::getWindow)
                      .map(WindowClientCapabilities::getShowDocument)
                      .map(ShowDocumentCapabilities::isSupport))) {
            ShowDocumentParams shown = new ShowDocumentParams(file.toUri().toString());
            shown.setTakeFocus(true);
            var unused = open.client.showDocument(shown);
          } else {
            open.tell(MessageType.Info, "The SQL is in " + file);
          }
          return file.toUri().toString();
        });
  }
}
