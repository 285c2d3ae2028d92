package dev.lakespec.compiler.internal.semantics.catalyst;

import dev.lakespec.compiler.threads.DeepStack;
import org.jspecify.annotations.Nullable;

/**
 * Starts Catalyst with a first query, on one thread. Other threads wait for that query before they
 * use Catalyst, because Spark's classes can deadlock if two threads initialise them at once. This
 * class loads none of them.
 */
public final class WarmUp {
  private static volatile @Nullable Runnable firstQuery;
  private static volatile @Nullable Thread thread;

  private WarmUp() {}

  /** Names the query to run when Catalyst is first needed. */
  public static void with(Runnable query) {
    firstQuery = query;
  }

  /** Starts the query in the background, unless it has been started. */
  private static synchronized void start() {
    Runnable query = firstQuery;
    if (thread == null && query != null) {
      Thread started = DeepStack.thread(query);
      started.start();
      thread = started;
    }
  }

  static void await() {
    if (thread == null) {
      start();
    }
    Thread started = thread;
    if (started != null && started.isAlive() && !started.equals(Thread.currentThread())) {
      try {
        started.join();
      } catch (InterruptedException interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
