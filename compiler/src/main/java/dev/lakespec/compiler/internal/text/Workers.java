package dev.lakespec.compiler.internal.text;

import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** The compiler's threads, one a processor. Results never depend on which thread did what. */
public final class Workers {
  private static final int COUNT = Runtime.getRuntime().availableProcessors();

  public static final java.util.concurrent.Executor POOL =
      Executors.newFixedThreadPool(COUNT, DeepStack::thread);

  private Workers() {}

  /** The results in order. A failure stops the rest, and that of the earliest item is thrown. */
  public static <T, R> List<R> map(List<T> items, Function<T, R> work) {
    List<FutureTask<R>> tasks =
        items.stream().map(item -> new FutureTask<>(() -> work.apply(item))).toList();
    AtomicInteger next = new AtomicInteger();
    Runnable worker =
        () -> {
          for (int at = next.getAndIncrement(); at < tasks.size(); at = next.getAndIncrement()) {
            tasks.get(at).run();
          }
        };
    for (int started = 0; started < Math.min(COUNT, items.size()); started++) {
      POOL.execute(worker);
    }
    try {
      return tasks.stream().map(DeepStack::await).toList();
    } finally {
      next.set(tasks.size());
    }
  }
}
