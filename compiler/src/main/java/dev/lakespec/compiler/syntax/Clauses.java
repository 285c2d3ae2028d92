package dev.lakespec.compiler.syntax;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The clauses of a statement or the options of a column: each kind at most once, in any order. */
public final class Clauses {
  private record Given(Object value, Span keywords) {}

  private final Map<Clause<?>, Given> given;

  private Clauses(Map<Clause<?>, Given> given) {
    this.given = given.isEmpty() ? Map.of() : new LinkedHashMap<>(given);
  }

  @SuppressWarnings("unchecked") // Builder.put accepts only a T for a Clause<T>.
  public <T> Optional<T> get(Clause<T> clause) {
    return Optional.ofNullable(given.get(clause)).map(each -> (T) each.value());
  }

  public <T> List<T> list(Clause<List<T>> clause) {
    return get(clause).orElse(List.of());
  }

  public boolean has(Clause<?> clause) {
    return given.containsKey(clause);
  }

  /** The kinds of clause that are present, in the order in which they were written. */
  public List<Clause<?>> kinds() {
    return List.copyOf(given.keySet());
  }

  /** The position of a clause's keywords. The clause must be present. */
  public Span spanOf(Clause<?> clause) {
    return requireNonNull(given.get(clause)).keywords();
  }

  public @Nullable String comment() {
    return get(Clause.COMMENT).map(Literal::value).filter(text -> !text.isEmpty()).orElse(null);
  }

  /** These clauses, without the kinds that {@code keep} refuses. */
  public Clauses only(Predicate<Clause<?>> keep) {
    Map<Clause<?>, Given> kept = new LinkedHashMap<>(given);
    kept.keySet().removeIf(keep.negate());
    return new Clauses(kept);
  }

  /** Merges two sets of clauses. Where both have the same kind of clause, {@code other} wins. */
  public Clauses replacedBy(Clauses other) {
    Map<Clause<?>, Given> merged = new LinkedHashMap<>(given);
    merged.putAll(other.given);
    return new Clauses(merged);
  }

  /** Gathers clauses, and reports the repeated ones. */
  public static final class Builder {
    private final Map<Clause<?>, Given> given = new LinkedHashMap<>();

    private final Report report;

    public Builder(Report report) {
      this.report = report;
    }

    public <T> void put(Clause<T> clause, T value, Span keywords) {
      if (given.putIfAbsent(clause, new Given(value, keywords)) != null) {
        report.add(
            Code.REPEATED.at(
                keywords, "`" + clause.keywords() + "` is given twice", "keep one of them"));
      }
    }

    /** Adds a value to a clause that may be repeated, such as {@code GRANT}. */
    @SuppressWarnings("unchecked") // The value stored for this clause is always a List<T>.
    public <T> void add(Clause<List<T>> clause, T value, Span keywords) {
      given.merge(
          clause,
          new Given(List.of(value), keywords),
          (first, next) -> new Given(Lists.plus((List<T>) first.value(), value), first.keywords()));
    }

    public Clauses build() {
      return new Clauses(given);
    }
  }
}
