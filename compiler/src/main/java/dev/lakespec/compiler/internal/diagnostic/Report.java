package dev.lakespec.compiler.internal.diagnostic;

import static java.util.Comparator.comparing;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects diagnostics, and gives each once, sorted by position. */
public final class Report {
  private final Set<Diagnostic> found = new LinkedHashSet<>();
  private int errors;

  public void add(Diagnostic diagnostic) {
    found.add(diagnostic);
    errors += diagnostic.isError() ? 1 : 0;
  }

  public void addAll(Collection<Diagnostic> diagnostics) {
    diagnostics.forEach(this::add);
  }

  /** Grows with every error, so that a caller can tell whether some work of its own failed. */
  public int errorCount() {
    return errors;
  }

  public List<Diagnostic> sorted() {
    return found.stream()
        .sorted(comparing(Diagnostic::span).thenComparing(Diagnostic::code))
        .toList();
  }
}
