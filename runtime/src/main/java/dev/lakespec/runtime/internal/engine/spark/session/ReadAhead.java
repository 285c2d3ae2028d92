package dev.lakespec.runtime.internal.engine.spark.session;

import java.util.concurrent.CompletableFuture;

/** Work in the background that only saves later work some time. Closing it waits for its end. */
public interface ReadAhead extends AutoCloseable {
  ReadAhead NONE = () -> {};

  /** A failure is ignored: the later work meets it again, and reports it. */
  static ReadAhead start(Runnable work) {
    CompletableFuture<Void> running =
        CompletableFuture.runAsync(work, task -> new Thread(task, "lakespec-ahead").start());
    return () -> running.handle((ended, failure) -> true).join();
  }

  @Override
  void close();
}
