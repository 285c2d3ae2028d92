package dev.lakespec.lsp;

import dev.lakespec.compiler.Workspace;
import dev.lakespec.compiler.threads.DeepStack;
import dev.lakespec.lsp.assist.Committed;
import dev.lakespec.lsp.names.Names;
import dev.lakespec.program.result.LakeFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.CodeLensWorkspaceCapabilities;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.MessageType;
import org.eclipse.lsp4j.WorkspaceClientCapabilities;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import org.eclipse.lsp4j.services.LanguageClient;

/** One project, and an editor that has it open. */
final class Session {
  final LanguageClient client;
  final ClientCapabilities editor;
  final Places places;
  final Workspace workspace;
  final Documents documents;
  final Checker checker;
  final Committed committed;
  final Lenses lenses;
  private final Executor threads = Executors.newCachedThreadPool(DeepStack::thread);

  Session(
      LanguageClient client, ClientCapabilities editor, Path folder, LakeServer.Options options) {
    this.client = client;
    this.editor = editor;
    places = new Places(folder);
    workspace = Workspace.of(folder).override(options.variables(), null);
    documents = new Documents(places);
    committed = new Committed(folder, options.variables());
    lenses = new Lenses(committed, options.environment());
    checker =
        new Checker(
            workspace,
            documents,
            new Publisher(client, documents),
            this::refreshLenses,
            this::report);
  }

  /** Whether the editor says that it can do something. */
  boolean can(Function<Optional<ClientCapabilities>, Optional<Boolean>> capability) {
    return capability.apply(Optional.of(editor)).orElse(false);
  }

  private void refreshLenses() {
    if (can(
        all ->
            all.map(ClientCapabilities::getWorkspace)
                .map(WorkspaceClientCapabilities::getCodeLens)
                .map(CodeLensWorkspaceCapabilities::getRefreshSupport))) {
      var unused = client.refreshCodeLenses();
    }
  }

  private void report(Throwable failure) {
    if (failure instanceof IOException unreadable) {
      tell(MessageType.Error, textOf(LakeFailure.of(unreadable)));
    } else {
      client.logMessage(
          new MessageParams(MessageType.Error, ExceptionUtils.getStackTrace(failure)));
      tell(
          MessageType.Error,
          "This is a bug in Lakespec; please report it with the language server's log: " + failure);
    }
  }

  void tell(MessageType type, String message) {
    client.showMessage(new MessageParams(type, message));
  }

  private static String textOf(LakeFailure failure) {
    return failure.getMessage() + (failure.hint() == null ? "" : "; " + failure.hint());
  }

  /** The work of a request. It refuses with a {@link LakeFailure}. */
  interface Work<T> {
    T on(Names names) throws IOException;
  }

  /** Answers once every change so far is checked. */
  <T> CompletableFuture<T> answer(Work<T> work) {
    return answer(checker.current(), work);
  }

  <T> CompletableFuture<T> answer(CompletableFuture<Names> project, Work<T> work) {
    return project.thenApplyAsync(
        names -> {
          try {
            return work.on(names);
          } catch (CancellationException stale) {
            throw error(ResponseErrorCode.ContentModified, "the text has changed meanwhile");
          } catch (IOException failure) {
            throw error(ResponseErrorCode.RequestFailed, textOf(LakeFailure.of(failure)));
          } catch (LakeFailure refusal) {
            throw error(ResponseErrorCode.RequestFailed, textOf(refusal));
          }
        },
        threads);
  }

  private static ResponseErrorException error(ResponseErrorCode code, String message) {
    return new ResponseErrorException(new ResponseError(code, message, null));
  }
}
