package dev.lakespec.runtime.internal.engine.spark.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.lakespec.program.source.Name;
import java.io.IOException;
import java.math.BigDecimal;
import java.text.DecimalFormatSymbols;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.types.variant.Variant;
import org.apache.spark.types.variant.VariantBuilder;
import org.apache.spark.unsafe.types.VariantVal;
import org.jspecify.annotations.Nullable;

/**
 * Parses values from text. Unlike Spark's own readers, it never rounds, truncates or completes a
 * value.
 */
final class TextValues {
  private static final DateTimeFormatter ISO =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendValue(ChronoField.YEAR, 4)
          .appendPattern("-M-d[['T'][ ]H:mm[:ss")
          .optionalStart()
          .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
          .optionalEnd()
          .appendPattern("][[ ][XXX][X][VV]]]")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);
  private static final Pattern FLOATING = Pattern.compile("[-+]?[\\d.]+([eE][-+]?\\d+)?");

  private final FileShape shape;
  private final Locale locale;
  private final ZoneId timeZone;
  private final Map<String, DateTimeFormatter> formats = new HashMap<>();
  private final UnaryOperator<String> plainNumber;

  TextValues(FileShape shape) {
    this.shape = shape;
    this.locale = Locale.forLanguageTag(shape.option("locale", "en-US"));
    this.timeZone = ZoneId.of(shape.option("timeZone", "UTC"));
    this.plainNumber =
        shape.options().containsKey("locale") ? numbersOf(locale) : UnaryOperator.identity();
  }

  /**
   * Parses a value. Blank text is NULL unless the column is a STRING. Text that does not fit the
   * type is reported to {@code misfits}, and is NULL too.
   */
  @Nullable Object read(String text, DataType type, long line, String path, Misfits misfits) {
    if (type instanceof StringType) {
      return text;
    }
    try {
      if (text.isBlank()) {
        return null;
      }
      return type instanceof TimestampType
          ? timestamp(text, line, path, misfits)
          : parse(type instanceof BinaryType ? text : text.strip(), type);
    } catch (IllegalArgumentException | DateTimeException | IOException misfit) {
      misfits.wrongType(line, path, TextNode.valueOf(text), type);
      return null;
    }
  }

  private Object parse(String text, DataType type) throws IOException {
    if (type instanceof DecimalType decimal) {
      BigDecimal value = new BigDecimal(plainNumber.apply(text)).stripTrailingZeros();
      require(ExactNumbers.holds(decimal, value));
      return value;
    }
    return switch (type.typeName()) {
      case "byte" -> Byte.valueOf(plainNumber.apply(text));
      case "short" -> Short.valueOf(plainNumber.apply(text));
      case "integer" -> Integer.valueOf(plainNumber.apply(text));
      case "long" -> Long.valueOf(plainNumber.apply(text));
      case "float" -> Float.valueOf((float) floating(text, Float.MAX_VALUE));
      case "double" -> Double.valueOf(floating(text, Double.MAX_VALUE));
      case "boolean" -> bool(text);
      case "binary" ->
          shape.format().equals("json") ? Base64.getDecoder().decode(text) : text.getBytes(UTF_8);
      case "variant" -> variant(text);
      case "date" -> date(text);
      case "timestamp_ntz" -> {
        TemporalAccessor parsed = format("timestampNTZFormat").parse(text);
        require(parsed.query(TemporalQueries.zone()) == null);
        yield localOf(parsed);
      }
      default -> throw new IllegalArgumentException();
    };
  }

  /**
   * Parses a timestamp. When clocks change, as for daylight saving time, a local time may not exist
   * or may occur twice.
   */
  private @Nullable Instant timestamp(String text, long line, String path, Misfits misfits) {
    TemporalAccessor parsed = format("timestampFormat").parse(text.strip());
    LocalDateTime local = localOf(parsed);
    ZoneId named = parsed.query(TemporalQueries.zone());
    ZoneId zone =
        requireNonNullElse(
            parsed.query(TemporalQueries.offset()), requireNonNullElse(named, timeZone));
    if (!parsed.isSupported(ChronoField.HOUR_OF_DAY)) {
      return local.toLocalDate().atStartOfDay(zone).toInstant();
    }
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    if (offsets.size() == 1) {
      return local.toInstant(offsets.get(0));
    }
    String value = DataFile.quoted(text) + " in `" + path + "`";
    if (offsets.isEmpty()) {
      misfits.value(
          line,
          path,
          TextNode.valueOf(text),
          value + " does not exist in " + zone + ", where the clocks skipped that time",
          () ->
              (named != null
                      ? "mend the value"
                      : "mend the value; if the file's clock ignores daylight saving time, set "
                          + DataFile.setting(
                              "timeZone = '"
                                  + zone.getRules().getTransition(local).getOffsetBefore()
                                  + "'"))
                  + "; or list the column as STRING and convert it in a query");
      return null;
    }
    misfits.doubt(
        line,
        value + " occurs twice in " + zone + ", and was read as the earlier of the two times",
        "have such times written in UTC or with their offset, such as " + offsets.get(1));
    return local.toInstant(offsets.get(0));
  }

  private static Boolean bool(String text) {
    return switch (Name.key(text)) {
      case "true", "t", "yes", "y", "1" -> true;
      case "false", "f", "no", "n", "0" -> false;
      default -> throw new IllegalArgumentException();
    };
  }

  private double floating(String text, double largest) {
    String number = plainNumber.apply(text);
    if (text.equals(shape.option("nanValue", "NaN"))) {
      return Double.NaN;
    } else if (text.equals(shape.option("positiveInf", "Inf")) || text.equals("Infinity")) {
      return Double.POSITIVE_INFINITY;
    } else if (text.equals(shape.option("negativeInf", "-Inf")) || text.equals("-Infinity")) {
      return Double.NEGATIVE_INFINITY;
    }
    double value = Double.parseDouble(number);
    require(FLOATING.matcher(number).matches() && Math.abs(value) <= largest);
    return value;
  }

  /**
   * Returns a function that turns a locale's numbers into plain ones. Digits must be grouped in
   * threes or not at all, so that the German locale never reads {@code 8.90} as 890.
   */
  private static UnaryOperator<String> numbersOf(Locale locale) {
    DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(locale);
    String group = String.valueOf(symbols.getGroupingSeparator());
    Pattern grouped =
        Pattern.compile(
            "[-+]?[1-9]\\d{0,2}("
                + Pattern.quote(group)
                + "\\d{3})+("
                + Pattern.quote(String.valueOf(symbols.getDecimalSeparator()))
                + "\\d+)?");
    return text -> {
      require(!text.contains(group) || grouped.matcher(text).matches());
      return text.replace(group, "").replace(symbols.getDecimalSeparator(), '.');
    };
  }

  static VariantVal variant(String json) throws IOException {
    Variant parsed = VariantBuilder.parseJson(json, false);
    return new VariantVal(parsed.getValue(), parsed.getMetadata());
  }

  private LocalDate date(String text) {
    LocalDateTime parsed = localOf(format("dateFormat").parse(text));
    require(
        parsed.toLocalTime().equals(LocalTime.MIDNIGHT)
            || shape.options().containsKey("dateFormat"));
    return parsed.toLocalDate();
  }

  private DateTimeFormatter format(String option) {
    String pattern = shape.options().get(option);
    return pattern == null
        ? ISO
        : formats.computeIfAbsent(
            pattern,
            text ->
                new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(text)
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(locale)
                    .withResolverStyle(ResolverStyle.STRICT));
  }

  /**
   * Returns the parsed date and time. Fields that the pattern lacks default to the start of the
   * year, month or day.
   */
  private static LocalDateTime localOf(TemporalAccessor parsed) {
    LocalDate date = parsed.query(TemporalQueries.localDate());
    LocalTime time = parsed.query(TemporalQueries.localTime());
    // An hour from 1 to 12 without AM or PM is ambiguous.
    require(time != null || !parsed.isSupported(ChronoField.HOUR_OF_AMPM));
    // Spark stores only microseconds, so a finer time does not fit.
    require(time == null || time.toNanoOfDay() % 1000 == 0);
    return LocalDateTime.of(
        date != null
            ? date
            : LocalDate.of(
                parsed.get(ChronoField.YEAR), fieldOr(parsed, ChronoField.MONTH_OF_YEAR, 1), 1),
        time != null ? time : LocalTime.of(fieldOr(parsed, ChronoField.HOUR_OF_DAY, 0), 0));
  }

  private static int fieldOr(TemporalAccessor parsed, ChronoField field, int otherwise) {
    return parsed.isSupported(field) ? parsed.get(field) : otherwise;
  }

  private static void require(boolean fits) {
    if (!fits) {
      throw new IllegalArgumentException();
    }
  }
}
