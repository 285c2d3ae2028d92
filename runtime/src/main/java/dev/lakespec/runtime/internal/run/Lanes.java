package dev.lakespec.runtime.internal.run;

import static java.util.Objects.requireNonNull;

import dev.lakespec.runtime.engine.Loader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * The threads on which a run does its work, each with a loader of its own. With one lane, all work
 * is done immediately, on the caller's thread and loader.
 */
final class Lanes implements AutoCloseable {
  private final Loader engine;
  private final @Nullable ExecutorService threads;
  private final ThreadLocal<Loader> loaders;
  private final List<CompletableFuture<?>> begun = new ArrayList<>();

  /** Once it is set, no further work starts. */
  private final AtomicReference<@Nullable Throwable> fault = new AtomicReference<>();

  Lanes(Loader engine, int count) {
    this.engine = engine;
    this.threads =
        count == 1
            ? null
            : Executors.newFixedThreadPool(count, work -> new Thread(work, "lakespec-load"));
    this.loaders = ThreadLocal.withInitial(engine::forThisThread);
  }

  /** Does work once the {@code earlier} work has ended. */
  <T> CompletableFuture<T> after(
      List<? extends CompletableFuture<?>> earlier, Function<Loader, T> work) {
    if (threads == null) {
      return CompletableFuture.completedFuture(work.apply(engine));
    }
    CompletableFuture<T> later =
        CompletableFuture.allOf(earlier.toArray(CompletableFuture<?>[]::new))
            .thenApplyAsync(
                ended -> {
                  Throwable earlierFault = fault.get();
                  if (earlierFault != null) {
                    throw ExceptionUtils.asRuntimeException(earlierFault);
                  }
                  try {
                    return work.apply(loaders.get());
                  } catch (RuntimeException | Error unexpected) {
                    fault.compareAndSet(null, unexpected);
                    throw unexpected;
                  }
                },
                threads);
    begun.add(later);
    return later;
  }

  /** Waits for a result, and throws what the work threw. */
  static <T> T await(CompletableFuture<T> work) {
    try {
      return work.join();
    } catch (CompletionException failed) {
      throw ExceptionUtils.asRuntimeException(requireNonNull(failed.getCause()));
    }
  }

  /** Waits for the work that is under way, and starts no other. */
  @Override
  public void close() {
    fault.compareAndSet(null, new CancellationException());
    CompletableFuture.allOf(begun.toArray(CompletableFuture<?>[]::new))
        .handle((ended, failure) -> true)
        .join();
    if (threads != null) {
      threads.shutdown();
    }
  }
}
