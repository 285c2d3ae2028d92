package dev.lakespec.compiler.internal.conversion;

import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.TypeKind;
import dev.lakespec.program.types.Types;
import dev.lakespec.program.types.Widening;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the stored values that a migration may not cast. Text must convert by the rules of {@link
 * StrictCast}. A load may also round to the nearest floating-point number or microsecond, but a
 * migration may not, since the stored value may be the only copy.
 */
public final class StoredCast {
  private StoredCast() {}

  /**
   * Returns conditions of which at least one is TRUE if the cast would reject, round or truncate
   * the value. The caller handles the arrays, maps and structs that are converted part by part.
   */
  public static List<String> misfits(String value, SqlType from, SqlType to) {
    if (to.isText()) {
      return misfitsAsText(value, from, to);
    }
    if (Widening.isLossless(from, to)) {
      return List.of();
    }
    String tried = StrictCast.tryCast(value, to);
    if (from.kind() == TypeKind.VARIANT) {
      // Variants cannot be compared, so compare their text, which is equal if nothing was lost.
      return List.of(
          "NOT ("
              + asText(to.parts().isEmpty() ? tried : "to_variant_object(" + tried + ")")
              + " <=> "
              + asText(value)
              + ")");
    }
    if (!from.isText()) {
      return List.of("NOT (" + StrictCast.tryCast(tried, from) + " <=> " + value + ")");
    }
    return Lists.concat(
        List.of(
            value
                + " IS NOT NULL AND "
                + StrictCast.of(value, from, to).orElse(tried)
                + " IS NULL"
                + unlessPrintedBack(value, tried, to)),
        roundings(value, tried, to));
  }

  /**
   * Spark prints floating-point numbers as {@code 1.0E7} or {@code NaN}, which {@code CONFORM} may
   * refuse. Such stored text loses nothing if the converted value prints as the same text again.
   */
  private static String unlessPrintedBack(String text, String converted, SqlType to) {
    if (!to.kind().isFloatingPoint() && !(to instanceof SqlType.Decimal)) {
      return "";
    }
    String number = to.kind().isFloatingPoint() ? converted : "double(" + converted + ")";
    return " AND NOT (" + asText(number) + " <=> " + text + ")";
  }

  private static List<String> misfitsAsText(String value, SqlType from, SqlType to) {
    List<String> misfits = new ArrayList<>();
    if (from.kind() == TypeKind.BINARY) {
      misfits.add("NOT is_valid_utf8(" + asText(value) + ")");
    }
    if (to instanceof SqlType.BoundedText bounded) {
      misfits.add("length(" + (from.isText() ? value : asText(value)) + ") > " + bounded.length());
    }
    return misfits;
  }

  /**
   * Conditions that are TRUE if converting the text loses digits. One number can be written in many
   * ways, so the text and the converted value are compared as wider numeric types.
   */
  private static List<String> roundings(String text, String converted, SqlType to) {
    if (to.kind().isFloatingPoint()) {
      return Lists.plus(
          Stream.of(new SqlType.Decimal(38, 18), new SqlType.Decimal(38, 0), Types.DOUBLE)
              .map(
                  wide ->
                      StrictCast.tryCast(text, wide)
                          + " <> "
                          + StrictCast.tryCast(asText(converted), wide))
              .toList(),
          hasDigitsPast(18, text));
    }
    return to.kind().isTimestamp() ? List.of(hasDigitsPast(6, text)) : List.of();
  }

  private static String hasDigitsPast(int decimals, String text) {
    return text + " RLIKE " + StrictCast.raw("\\.\\d{" + decimals + "}0*[1-9]");
  }

  private static String asText(String value) {
    return "CAST(" + value + " AS STRING)";
  }
}
