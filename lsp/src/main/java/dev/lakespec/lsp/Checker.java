package dev.lakespec.lsp;

import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.compiler.threads.DeepStack;
import dev.lakespec.lsp.names.Names;
import dev.lakespec.lsp.names.ProjectTables;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Checks the project after each change, on a thread of its own: first each edited spec with what it
 * depends on, and then everything. A further change cancels the check that is running.
 */
final class Checker {
  /** How long typing must pause before the whole project is checked. */
  private static final long PAUSE_MILLIS = 100;

  private final Workspace workspace;
  private final Documents documents;
  private final Publisher publisher;
  private final Consumer<Throwable> onFailure;
  private final Runnable onChecked;
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(1, DeepStack::thread);

  private final Set<String> edited = new LinkedHashSet<>();
  private long changes;
  private CompletableFuture<Names> current = new CompletableFuture<>();
  private volatile @Nullable Names latest;

  Checker(
      Workspace workspace,
      Documents documents,
      Publisher publisher,
      Runnable onChecked,
      Consumer<Throwable> onFailure) {
    this.workspace = workspace;
    this.documents = documents;
    this.publisher = publisher;
    this.onChecked = onChecked;
    this.onFailure = onFailure;
  }

  /** Notes that a spec has changed or, if {@code path} is null, that any may have. */
  synchronized void changed(@Nullable String path) {
    long change = ++changes;
    current = current.isDone() ? new CompletableFuture<>() : current;
    workspace.cancel();
    if (path != null) {
      edited.add(path);
    }
    thread.execute(() -> attempt(change, this::checkEdited));
    var unused =
        thread.schedule(() -> attempt(change, this::checkAll), PAUSE_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** The project with every change so far, once that is checked. */
  synchronized CompletableFuture<Names> current() {
    return current.copy();
  }

  /** The project as it was last checked, which spares the wait. */
  CompletableFuture<Names> latest() {
    Names known = latest;
    return known == null ? current() : CompletableFuture.completedFuture(known);
  }

  synchronized void stop() {
    changes++;
    workspace.cancel();
  }

  private interface Check {
    void run(long change) throws IOException;
  }

  private synchronized boolean isLast(long change) {
    return change == changes;
  }

  private void attempt(long change, Check check) {
    try {
      if (isLast(change)) {
        check.run(change);
      }
    } catch (CancellationException stale) {
      // The change that cancelled this check has asked for another.
    } catch (IOException | RuntimeException | Error failure) {
      onFailure.accept(failure);
      synchronized (this) {
        if (isLast(change)) {
          current.completeExceptionally(failure);
        }
      }
    }
  }

  private synchronized Optional<String> nextEdited(long change) {
    return edited.stream().findFirst().filter(any -> isLast(change));
  }

  private void checkEdited(long change) throws IOException {
    for (Optional<String> next = nextEdited(change); next.isPresent(); next = nextEdited(change)) {
      String path = next.get();
      Integer version = documents.ofSpec(path).map(Documents.Document::version).orElse(null);
      Compilation part = workspace.preview(Map.of(), path);
      synchronized (this) {
        if (!isLast(change)) {
          return;
        }
        edited.remove(path);
      }
      publisher.sendOne(path, version, part);
    }
  }

  private void checkAll(long change) throws IOException {
    Compilation project = workspace.compile();
    Names earlier = latest;
    Names names =
        new Names(
            project, (earlier == null ? ProjectTables.NONE : earlier.tables()).after(project));
    latest = names;
    CompletableFuture<Names> waiting;
    synchronized (this) {
      if (!isLast(change)) {
        return;
      }
      waiting = current;
      // A change from now on is not in this check.
      current = CompletableFuture.completedFuture(names);
    }
    publisher.sendAll(project);
    waiting.complete(names);
    onChecked.run();
  }
}
