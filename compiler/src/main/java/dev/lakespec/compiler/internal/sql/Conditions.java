package dev.lakespec.compiler.internal.sql;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes conditions. */
public final class Conditions {
  private Conditions() {}

  /**
   * The condition that a column and its fields are not NULL wherever a value is required, or empty
   * if no value is required.
   *
   * @param own the SQL for the column's own value, if that is required
   * @param withFields whether the {@code NOT NULL} fields inside the column count too
   */
  public static Optional<String> hasRequiredValues(
      Column column, @Nullable String own, boolean withFields) {
    List<String> required =
        Lists.concat(
            Stream.ofNullable(own).toList(), withFields ? column.requiredFields() : List.of());
    return required.isEmpty()
        ? Optional.empty()
        : Optional.of(
            required.stream().map(value -> value + " IS NOT NULL").collect(joining(" AND ")));
  }

  /** The same condition, but FALSE where it would be NULL. */
  public static String neverNull(String condition) {
    return isNeverNull(new Tokens(SqlScanner.tokens(condition).code()))
        ? condition
        : "coalesce(" + condition + ", false)";
  }

  /** True for tests such as {@code IS NOT NULL}, and for any of them joined by AND and OR. */
  private static boolean isNeverNull(Tokens code) {
    int start = 0;
    for (int at = 0; at <= code.size(); at = (code.is(at, "(") ? code.closing(at) : at) + 1) {
      if (at == code.size() || code.is(at, "and") || code.is(at, "or")) {
        Tokens term = code.slice(start, at);
        if (!isTest(term)
            && !(term.is(0, "(")
                && !term.is(1, "select")
                && term.closing(0) == term.size() - 1
                && isNeverNull(term.slice(1, term.size() - 1)))) {
          return false;
        }
        start = at + 1;
      }
    }
    return true;
  }

  private static boolean isTest(Tokens term) {
    int last = term.size() - 1;
    return (term.is(last, "null") || term.is(last, "true") || term.is(last, "false"))
        && term.is(term.is(last - 1, "not") ? last - 2 : last - 1, "is");
  }
}
