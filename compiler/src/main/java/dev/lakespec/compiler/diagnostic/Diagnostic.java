package dev.lakespec.compiler.diagnostic;

import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Suggestions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One problem in a spec. */
public record Diagnostic(Code code, Span span, String message, @Nullable String hint) {
  public boolean isError() {
    return !code.isWarning();
  }

  /** The message, and the hint on a line of its own. */
  public String withHint() {
    return hint == null ? message : message + "\nhint: " + hint;
  }

  public String severity() {
    return isError() ? "error" : "warning";
  }

  /** Reports a name that is declared twice, at the later of the two declarations. */
  public static Diagnostic duplicate(String what, Span one, Span other) {
    boolean inOrder = one.compareTo(other) < 0;
    return Code.DUPLICATE.at(
        inOrder ? other : one,
        what + " is declared twice",
        "rename or remove one; the other is at " + (inOrder ? one : other));
  }

  /** Reports a word that is not among the allowed values, and suggests the nearest value. */
  public static Diagnostic notOneOf(Span span, String what, String given, List<String> allowed) {
    return Code.INVALID_VALUE.at(
        span,
        "`" + given + "` is not " + what,
        Suggestions.didYouMean(given, allowed, "use " + Suggestions.oneOf(allowed)));
  }
}
