package dev.lakespec.compiler.threads;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** The worker threads of one compilation. Results never depend on how work is scheduled. */
public final class Workers implements java.util.concurrent.Executor {
  private static final int COUNT = Runtime.getRuntime().availableProcessors();

  private final java.util.concurrent.Executor pool;
  private final BooleanSupplier cancelled;

  public Workers(java.util.concurrent.Executor pool, BooleanSupplier cancelled) {
    this.pool = pool;
    this.cancelled = cancelled;
  }

  /** One thread for each processor. Idle threads end, so the pool need not be shut down. */
  public static java.util.concurrent.Executor newPool() {
    var pool =
        new ThreadPoolExecutor(
            COUNT, COUNT, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), DeepStack::thread);
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  @Override
  public void execute(Runnable work) {
    pool.execute(work);
  }

  public void stopIfCancelled() {
    if (cancelled.getAsBoolean()) {
      throw new CancellationException("the compile was cancelled");
    }
  }

  /**
   * Applies {@code work} to the items in parallel, and returns the results in the order of the
   * items. If any item fails, the failure of the earliest such item is thrown, and items that have
   * not started by then are skipped.
   */
  public <T, R> List<R> map(List<T> items, Function<T, R> work) {
    List<FutureTask<R>> tasks =
        items.stream()
            .map(
                item ->
                    new FutureTask<>(
                        () -> {
                          stopIfCancelled();
                          return work.apply(item);
                        }))
            .toList();
    AtomicInteger next = new AtomicInteger();
    Runnable worker =
        () -> {
          for (int at = next.getAndIncrement(); at < tasks.size(); at = next.getAndIncrement()) {
            tasks.get(at).run();
          }
        };
    for (int started = 0; started < Math.min(COUNT, items.size()); started++) {
      pool.execute(worker);
    }
    try {
      return tasks.stream().map(DeepStack::await).toList();
    } finally {
      next.set(tasks.size());
    }
  }
}
