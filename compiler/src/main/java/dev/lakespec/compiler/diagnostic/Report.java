package dev.lakespec.compiler.diagnostic;

import static java.util.Comparator.comparing;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** Collects diagnostics, and gives each once, sorted by position. Threads may share one. */
@SuppressWarnings("ThreadLocalUsage") // Each report has counts of its own.
public final class Report {
  private final Set<Diagnostic> found = new LinkedHashSet<>();
  private final ThreadLocal<AtomicInteger> errors = ThreadLocal.withInitial(AtomicInteger::new);

  public synchronized void add(Diagnostic diagnostic) {
    found.add(diagnostic);
    errors.get().addAndGet(diagnostic.isError() ? 1 : 0);
  }

  public synchronized boolean hasErrors() {
    return found.stream().anyMatch(Diagnostic::isError);
  }

  public void addAll(Collection<Diagnostic> diagnostics) {
    diagnostics.forEach(this::add);
  }

  /**
   * Grows with every error of this thread, so that a caller can tell whether some work of its own
   * failed.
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
