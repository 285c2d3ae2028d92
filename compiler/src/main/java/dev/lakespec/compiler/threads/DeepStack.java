package dev.lakespec.compiler.threads;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/**
 * Runs work on a thread with a large stack. Catalyst recurses once for each level of a tree and has
 * large stack frames, so a deeply nested query would overflow the default stack.
 */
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

  /** Waits for the task's result. If the task threw a runtime exception, that is rethrown. */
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
