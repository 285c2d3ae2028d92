package dev.lakespec.compiler.internal.semantics.typing;

import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.program.types.SqlType;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.catalyst.analysis.TypeCheckResult;
import org.apache.spark.sql.catalyst.util.TimestampFormatter$;
import org.apache.spark.sql.catalyst.util.ToNumberParser;

/** Validates patterns for dates and numbers, which Spark would check only on the first row. */
public final class ValueFormats {
  private ValueFormats() {}

  /** Why a datetime pattern would be refused, or would misread every value. */
  public static Optional<String> faultOfDatetime(String pattern) {
    String letters = pattern.replaceAll("'[^']*'", "");
    if (letters.contains("d") && !letters.matches("(?s).*[ML].*")) {
      return Optional.of("it has a day and no month; the month is `MM`, and `mm` is the minute");
    }
    if (letters.contains("h") && !letters.contains("a")) {
      return Optional.of("`hh` counts to 12 and needs an `a` for AM or PM; `HH` counts to 23");
    }
    if (!letters.contains("y")) {
      return Optional.of("it has no year, which is `yyyy`");
    }
    try {
      return Catalyst.run(
          () -> {
            TimestampFormatter$.MODULE$
                .apply(pattern, ZoneOffset.UTC, true)
                .validatePatternString(false);
            return Optional.empty();
          });
    } catch (RuntimeException refused) {
      return Optional.of(
          "Spark cannot parse by it; quote other text as in `yyyy-MM-dd'T'HH:mm:ss`");
    }
  }

  /**
   * The type that {@code to_number} gives by a pattern, or nothing if Spark refuses the pattern.
   */
  public static Optional<SqlType> typeOfNumber(String pattern) {
    try {
      ToNumberParser parser = new ToNumberParser(pattern.toUpperCase(Locale.ROOT), false);
      TypeCheckResult result = parser.checkInputDataTypes();
      return result.isSuccess()
          ? Optional.of(SparkTypes.fromSpark(parser.parsedDecimalType()))
          : Optional.empty();
    } catch (Exception refused) {
      return Optional.empty();
    }
  }
}
