package dev.lakespec.compiler.internal.conversion;

import static java.util.Objects.requireNonNull;

import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.TypeKind;
import dev.lakespec.program.types.Types;
import dev.lakespec.program.types.Widening;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The SQL with which {@code CONFORM} converts a value, and with which {@link StoredCast} checks
 * stored text. It gives NULL wherever Spark's own cast would round, truncate or guess.
 */
public final class StrictCast {
  private static final String ISO_DATE = "^\\s*\\d{4}-\\d\\d?-\\d\\d?";

  private StrictCast() {}

  /**
   * Whether every value of {@code from} is a value of {@code to}, so that a plain cast is enough.
   */
  public static boolean isNeedless(SqlType from, SqlType to) {
    return Widening.isLossless(from, to)
        && (from.equals(Types.VOID)
            || to.withAllParts().stream()
                .noneMatch(part -> part.isText() && !part.equals(Types.STRING)));
  }

  /**
   * The SQL for the converted value, or empty if {@code CONFORM} does not convert between these
   * types.
   */
  public static Optional<String> of(String value, SqlType from, SqlType to) {
    return of(value, from, to, 1);
  }

  private static Optional<String> of(String value, SqlType from, SqlType to, int depth) {
    if (isNeedless(from, to)) {
      return Optional.of(
          from.equals(to.bare()) ? value : "CAST(" + value + " AS " + to.bare().sql() + ")");
    }
    if (from.isText()) {
      return Optional.ofNullable(fromText(value, to));
    }
    if ((from.kind().isNumber() && to.kind().isNumber())
        || (from.kind().isDateOrTimestamp() && to.kind().isDateOrTimestamp())) {
      // Few decimal fractions are exact in binary, so a FLOAT fits if it prints as the same number.
      String narrowed =
          to.kind() == TypeKind.FLOAT && !from.kind().isInteger()
              ? "string(" + tryCast(value, to) + ")"
              : tryCast(value, to);
      return Optional.of(when(tryCast(narrowed, from) + " = " + value, tryCast(value, to)));
    }
    String item = "x" + depth;
    if (from instanceof SqlType.ArrayOf narrow && to instanceof SqlType.ArrayOf wanted) {
      return of(item, narrow.element(), wanted.element(), depth + 1)
          .map(
              element ->
                  when(
                      "forall("
                          + value
                          + ", "
                          + item
                          + " -> "
                          + converts(element, item, narrow.element(), wanted.element())
                          + ")",
                      "transform(" + value + ", " + item + " -> " + element + ")"));
    }
    if (from instanceof SqlType.MapOf narrow
        && to instanceof SqlType.MapOf wanted
        && narrow.key().equals(wanted.key())) {
      return of(item, narrow.value(), wanted.value(), depth + 1)
          .map(
              element ->
                  when(
                      "forall(map_values("
                          + value
                          + "), "
                          + item
                          + " -> "
                          + converts(element, item, narrow.value(), wanted.value())
                          + ")",
                      "transform_values("
                          + value
                          + ", (k"
                          + depth
                          + ", "
                          + item
                          + ") -> "
                          + element
                          + ")"));
    }
    return from instanceof SqlType.StructOf given && to instanceof SqlType.StructOf wanted
        ? struct(value, given, wanted, depth)
        : Optional.empty();
  }

  private static Optional<String> struct(
      String value, SqlType.StructOf from, SqlType.StructOf to, int depth) {
    Map<String, Column> given = Column.index(from.fields());
    if (!given.keySet().equals(Column.index(to.fields()).keySet())) {
      return Optional.empty();
    }
    List<String> conditions = new ArrayList<>(List.of(value + " IS NOT NULL"));
    List<String> fields = new ArrayList<>();
    for (Column wanted : to.fields()) {
      String field = value + "." + Quote.name(wanted.name());
      SqlType type = requireNonNull(given.get(wanted.key())).type();
      String converted = of(field, type, wanted.type(), depth).orElse(null);
      if (converted == null) {
        return Optional.empty();
      }
      if (!isNeedless(type, wanted.type())) {
        conditions.add("(" + converts(converted, field, type, wanted.type()) + ")");
      }
      fields.add(Quote.string(wanted.name()) + ", " + converted);
    }
    return Optional.of(
        when(String.join(" AND ", conditions), SqlFormat.list("named_struct", fields)));
  }

  private static @Nullable String fromText(String text, SqlType to) {
    String cast = tryCast(text, to);
    if (to instanceof SqlType.BoundedText bounded) {
      return when("length(" + text + ") <= " + bounded.length(), text);
    }
    if (to instanceof SqlType.Decimal decimal) {
      return when(text + " NOT RLIKE " + raw("\\.\\d{" + decimal.scale() + "}0*[1-9]|[eE]"), cast);
    }
    return switch (to.kind()) {
      case TINYINT, SMALLINT, INT, BIGINT, BOOLEAN -> cast;
      case FLOAT, DOUBLE ->
          when(
              text
                  + " NOT RLIKE "
                  + raw("[^-+.eE\\d\\s]")
                  + " AND abs("
                  + cast
                  + ") < double('Infinity')",
              cast);
      case DATE -> when(text + " RLIKE " + raw(ISO_DATE + "([ T][0:.]+)?\\s*$"), cast);
      case TIMESTAMP -> when(text + " RLIKE " + raw(ISO_DATE), cast);
      case TIMESTAMP_NTZ -> when(text + " RLIKE " + raw(ISO_DATE + "([ T][\\d:.]+)?\\s*$"), cast);
      default -> null;
    };
  }

  public static String byDatetimePattern(String text, String pattern, SqlType to) {
    String parsed = "try_to_timestamp(trim(" + text + "), " + Quote.string(pattern) + ")";
    return to.equals(Types.TIMESTAMP) ? parsed : "CAST(" + parsed + " AS " + to.sql() + ")";
  }

  /** {@code parsed} is the type that the pattern gives. */
  public static String byNumberPattern(String text, String pattern, SqlType parsed, SqlType to) {
    return of("try_to_number(trim(" + text + "), " + Quote.string(pattern) + ")", parsed, to)
        .orElseThrow();
  }

  /** The condition that a value has converted, or that there was none to convert. */
  public static String converts(String converted, String given, SqlType from, SqlType to) {
    return converted + " IS NOT NULL OR " + orNull(given, from, to) + " IS NULL";
  }

  /**
   * The given value, but NULL for blank text that is converted to another type. Blank text counts
   * as a missing value, not as a failed conversion.
   */
  public static String orNull(String given, SqlType from, SqlType to) {
    return from.isText() && !to.isText() ? "nullif(trim(" + given + "), '')" : given;
  }

  private static String when(String condition, String value) {
    String line = "CASE WHEN " + condition + " THEN " + value + " END";
    return line.length() <= 80
        ? line
        : "CASE WHEN " + condition + "\n" + SqlFormat.indent("THEN " + value + " END");
  }

  static String raw(String regex) {
    return "r'" + regex + "'";
  }

  static String tryCast(String value, SqlType type) {
    return "try_cast(" + value + " AS " + type.bare().sql() + ")";
  }
}
