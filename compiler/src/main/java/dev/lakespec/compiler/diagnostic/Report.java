package dev.lakespec.compiler.diagnostic;

import static java.util.Comparator.comparing;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Collects diagnostics, and returns them without duplicates, sorted by position. This class is
 * thread-safe.
 */
@SuppressWarnings("ThreadLocalUsage") // The error counts belong to one report.
public final class Report {
  private final Set<Diagnostic> found = new LinkedHashSet<>();
  private final ThreadLocal<AtomicInteger> errors = ThreadLocal.withInitial(AtomicInteger::new);

  private final ThreadLocal<Boolean> muted = ThreadLocal.withInitial(() -> false);

  /** Does some work on this thread, and keeps none of its diagnostics. */
  public <T> T quietly(Supplier<T> work) {
    muted.set(true);
    try {
      return work.get();
    } finally {
      muted.remove();
    }
  }

  public synchronized void add(Diagnostic diagnostic) {
    if (!muted.get()) {
      found.add(diagnostic);
    }
    errors.get().addAndGet(diagnostic.isError() ? 1 : 0);
  }

  public synchronized boolean hasErrors() {
    return found.stream().anyMatch(Diagnostic::isError);
  }

  public void addAll(Collection<Diagnostic> diagnostics) {
    diagnostics.forEach(this::add);
  }

  /**
   * How many errors the current thread has added. A caller compares the count before and after some
   * work to tell whether that work failed, regardless of what other threads report.
   */
  public int errorCount() {
    return errors.get().get();
  }

  public synchronized List<Diagnostic> sorted() {
    return found.stream()
        .sorted(comparing(Diagnostic::span).thenComparing(Diagnostic::code))
        .toList();
  }
}
