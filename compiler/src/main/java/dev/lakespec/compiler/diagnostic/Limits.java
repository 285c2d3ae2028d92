package dev.lakespec.compiler.diagnostic;

import dev.lakespec.program.load.Job;
import dev.lakespec.program.source.Span;

/** The size limits of a spec. The compiler stops as soon as a limit is exceeded. */
public final class Limits {
  public static final int FILE_BYTES = 16 << 20;
  public static final int ENTITIES = 100_000;
  public static final int COLUMNS = 10_000;
  public static final int NESTING = Job.DEEPEST_NESTING;
  public static final int MACRO_CHARACTERS = 1 << 20;

  /**
   * The longest chain of operators, such as {@code a + b + ...}. On a stack of the default size,
   * Spark's analyzer overflows when a chain is a few times this long.
   */
  public static final int CHAIN = 1_000;

  private Limits() {}

  /** Thrown when a limit is exceeded. It ends the compilation with a single diagnostic. */
  public static final class Exceeded extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final transient Diagnostic diagnostic;

    private Exceeded(Span span, String message, String hint) {
      super(message, null, false, false);
      diagnostic = Code.LIMIT.at(span, message, hint);
    }

    public Diagnostic diagnostic() {
      return diagnostic;
    }
  }

  public static Exceeded fileSize(Span span) {
    return new Exceeded(
        span, "this file is larger than the limit of 16 MiB", "split it into several files");
  }

  public static Exceeded entities(Span span) {
    return new Exceeded(
        span,
        "the project has more than the limit of 100,000 entities",
        "split it into several projects");
  }

  public static Exceeded columns(Span span) {
    return new Exceeded(
        span,
        "this has more than the limit of 10,000 columns",
        "split the entity, or gather columns in a MAP");
  }

  public static Exceeded nesting(Span span) {
    return new Exceeded(
        span,
        "this is nested deeper than the limit of 200",
        "flatten it, or move a part into a CTE or a view");
  }

  public static Exceeded macroSize(Span span) {
    return new Exceeded(
        span,
        "this macro expands to more than the limit of 1 MiB",
        "look for macros that repeat their argument or each other many times");
  }

  public static Exceeded templateSize(Span use) {
    return new Exceeded(
        use.trail().get(0),
        "this template expands to more than the limit of 1 MiB",
        "look for templates that repeat their arguments or each other many times");
  }

  public static Exceeded privateViews(Span span) {
    return new Exceeded(
        span,
        "with its private views written out, this query has more than the limit of a million tokens",
        "store one of the views that it reads many times, as a VIEW or an ENTITY");
  }

  public static Exceeded chain(Span span) {
    return new Exceeded(
        span,
        "more than the limit of 1,000 operators are chained here, each nested in the next",
        "use IN (...) or a function of many arguments, or split the chain over several columns or entities");
  }
}
