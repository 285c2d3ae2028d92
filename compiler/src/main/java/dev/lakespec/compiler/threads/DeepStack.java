package dev.lakespec.compiler.threads;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/** Runs work that recurses once for each level of a tree, as Catalyst does with large frames. */
public final class DeepStack {
  private static final long BYTES = 64 << 20;

  private DeepStack() {}

  public static Thread thread(Runnable work) {
    Thread thread = new Thread(null, work, "lakespec-compiler", BYTES);
    thread.setDaemon(true);
    return thread;
  }

  public static <T> T call(Supplier<T> work) {
    FutureTask<T> task = new FutureTask<>(work::get);
    thread(task).start();
    return await(task);
  }

  /** Throws what the work threw. */
  public static <T> T await(java.util.concurrent.Future<T> task) {
    try {
      return task.get();
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(interrupted);
    } catch (ExecutionException failure) {
      if (failure.getCause() instanceof RuntimeException thrown) {
        throw thrown;
      }
      throw new IllegalStateException(failure.getCause());
    }
  }
}
