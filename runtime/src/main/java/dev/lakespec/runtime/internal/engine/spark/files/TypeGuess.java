package dev.lakespec.runtime.internal.engine.spark.files;

import static java.util.Objects.requireNonNull;

import dev.lakespec.program.files.Survey;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Shell;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Types;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Narrows down, value by value, the type that all the text of one column converts to. */
final class TypeGuess {
  private static final Map<Survey.Notation, Pattern> NUMBERS =
      new EnumMap<>(
          Map.of(
              Survey.Notation.PLAIN, Pattern.compile("-?(\\d+)(?:\\.(\\d+))?"),
              Survey.Notation.GROUPED,
                  Pattern.compile("-?([1-9]\\d{0,2}(?:,\\d{3})+|\\d+)(?:\\.(\\d+))?"),
              Survey.Notation.DECIMAL_COMMA,
                  Pattern.compile("-?([1-9]\\d{0,2}(?:\\.\\d{3})+|\\d+)(?:,(\\d+))?")));
  private static final Pattern SCIENTIFIC =
      Pattern.compile("-?\\d+(\\.\\d+)?(e[-+]?\\d{1,2}|(?<=\\.\\d{1,20})E\\d{1,2}|E[-+]\\d{1,2})?");
  private static final Pattern LEADING_ZERO = Pattern.compile("-?0\\d.*");
  private static final Pattern ISO =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)([T ]([01]\\d|2[0-3]):[0-5]\\d(:[0-5]\\d(\\.\\d{1,6})?( ?(Z|UTC|[-+](0\\d|1[0-4]):?[0-5]\\d))?)?)?");
  private static final Pattern EMAIL = Pattern.compile("[^@\\s]+@[^@\\s]+\\.[^@\\s]+");
  private static final Set<String> FOR_NULL =
      Set.of("NULL", "null", "NA", "N/A", "n/a", "\\N", "-", "None", "#N/A");
  private static final int MOST_DIGITS = 18;

  /** Of two patterns that differ only in padding, the padded one comes first. */
  private static final List<String> PATTERNS =
      Stream.of(
              "dd/MM/yyyy",
              "d/M/yyyy",
              "MM/dd/yyyy",
              "M/d/yyyy",
              "dd-MM-yyyy",
              "MM-dd-yyyy",
              "dd.MM.yyyy",
              "d.M.yyyy",
              "yyyy/MM/dd",
              "yyyy/M/d",
              "d MMM yyyy",
              "d-MMM-yyyy",
              "MMM d, yyyy")
          .flatMap(
              day ->
                  Stream.of("", " HH:mm", " H:mm", " HH:mm:ss", " H:mm:ss", " h:mm a", " h:mm:ss a")
                      .map(time -> day + time))
          .toList();

  private static final Map<String, DateTimeFormatter> FORMATTERS = new ConcurrentHashMap<>();

  private final boolean onlyDates;

  /** For each notation that fits so far, the most digits before and after the point. */
  private final Map<Survey.Notation, Digits> numbers = new EnumMap<>(Survey.Notation.class);

  private final List<String> patterns;
  private final List<String> preferred;
  private boolean isBoolean = true;
  private boolean isScientific = true;
  private boolean isIso = true;
  private boolean hasTime;
  private boolean hasLeadingZero;
  private boolean holdsEmails;
  private boolean hasValue;
  private @Nullable String markOfNull;

  private record Digits(int whole, int fraction) {}

  /**
   * @param onlyDates whether the source says that the values are text, as JSON's quotes do
   * @param preferred the patterns that the user gave, which win over others
   */
  TypeGuess(boolean onlyDates, List<String> preferred) {
    this.onlyDates = onlyDates;
    this.preferred = preferred;
    this.patterns = new ArrayList<>(Lists.concat(preferred, PATTERNS));
    NUMBERS.keySet().forEach(notation -> numbers.put(notation, new Digits(0, 0)));
  }

  /** Whether one value looks like anything other than text. */
  static boolean isTyped(String value) {
    TypeGuess guess = new TypeGuess(false, List.of());
    guess.add(value);
    return guess.hasValue && guess.mayBeTyped();
  }

  void add(String written) {
    String value = StringUtils.strip(written, " ");
    if (value.isEmpty()) {
      return;
    }
    if (FOR_NULL.contains(value)) {
      markOfNull = value;
      return;
    }
    hasValue = true;
    holdsEmails =
        holdsEmails
            || (value.indexOf('@') > 0 && value.length() < 255 && EMAIL.matcher(value).matches());
    hasLeadingZero =
        hasLeadingZero || (!numbers.isEmpty() && LEADING_ZERO.matcher(value).matches());
    isBoolean = isBoolean && (value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false"));
    isScientific = isScientific && SCIENTIFIC.matcher(value).matches();
    isIso = isIso && isIso(value);
    patterns.removeIf(pattern -> !parses(value, pattern));
    for (Survey.Notation notation : List.copyOf(numbers.keySet())) {
      Matcher number = requireNonNull(NUMBERS.get(notation)).matcher(value);
      numbers.computeIfPresent(
          notation,
          (any, most) ->
              !number.matches()
                  ? null
                  : new Digits(
                      Math.max(most.whole(), StringUtils.getDigits(number.group(1)).length()),
                      Math.max(most.fraction(), StringUtils.length(number.group(2)))));
    }
  }

  private boolean isIso(String value) {
    Matcher time = ISO.matcher(value);
    boolean fits = time.matches() && parses(time.group(1), "yyyy-MM-dd");
    hasTime |= fits && time.group(2) != null;
    return fits;
  }

  private static boolean parses(String value, String pattern) {
    try {
      formatterOf(pattern).parse(value);
      return true;
    } catch (DateTimeParseException otherwiseWritten) {
      return false;
    }
  }

  private boolean mayBeTyped() {
    return isIso
        || !patterns.isEmpty()
        || (!onlyDates && (isBoolean || isScientific || !numbers.isEmpty()));
  }

  /** {@code commaIsLikely} says whether the file's separator suggests decimal commas. */
  Survey.Found found(Column listed, boolean isUnique, boolean commaIsLikely) {
    Result result =
        !hasValue
            ? doubt(markOfNull == null ? "no row has a value" : null)
            : !mayBeTyped()
                ? doubt(null)
                : markOfNull != null
                    ? doubt(
                        "`"
                            + markOfNull
                            + "` may stand for no value; if so, import again with --option "
                            + Shell.word("nullValue=" + markOfNull))
                    : isIso
                        ? plain(hasTime ? Types.TIMESTAMP : Types.scalar("DATE"))
                        : !patterns.isEmpty()
                            ? date()
                            : isBoolean ? plain(Types.BOOLEAN) : number(commaIsLikely);
    return new Survey.Found(
        listed,
        result.type(),
        result.pattern(),
        result.notation(),
        result.doubt(),
        isUnique,
        holdsEmails);
  }

  private record Result(
      SqlType type, @Nullable String pattern, Survey.Notation notation, @Nullable String doubt) {}

  private static Result plain(SqlType type) {
    return new Result(type, null, Survey.Notation.PLAIN, null);
  }

  private static Result doubt(@Nullable String why) {
    return new Result(Types.STRING, null, Survey.Notation.PLAIN, why);
  }

  private Result date() {
    String first = patterns.get(0);
    boolean hasClock = first.matches(".*[Hh].*");
    Optional<String> rival =
        patterns.stream().filter(other -> other.charAt(0) != first.charAt(0)).findFirst();
    return rival.isPresent() && !preferred.contains(first)
        ? doubt(
            "it is ambiguous whether the day or the month comes first; make it a "
                + (hasClock ? "TIMESTAMP" : "DATE")
                + " with FORMAT "
                + Quote.string(first)
                + " or "
                + Quote.string(rival.get()))
        : new Result(
            hasClock ? Types.TIMESTAMP : Types.scalar("DATE"), first, Survey.Notation.PLAIN, null);
  }

  private Result number(boolean commaIsLikely) {
    if (hasLeadingZero) {
      return doubt("a number would lose the leading zeros");
    }
    if (numbers.isEmpty()) {
      return plain(Types.DOUBLE);
    }
    Survey.Notation notation = numbers.keySet().iterator().next();
    Digits digits = requireNonNull(numbers.get(notation));
    if (!digits.equals(numbers.getOrDefault(Survey.Notation.DECIMAL_COMMA, digits))
        && (commaIsLikely || notation == Survey.Notation.GROUPED)) {
      return doubt(
          "it is ambiguous whether `"
              + (notation == Survey.Notation.PLAIN ? "." : ",")
              + "` separates thousands or decimals");
    }
    if (digits.whole() > MOST_DIGITS) {
      return doubt("its numbers have more than " + MOST_DIGITS + " digits, as codes do");
    }
    return new Result(
        digits.fraction() == 0
            ? Types.BIGINT
            : digits.fraction() > 12
                ? Types.DOUBLE
                : Types.scalar(
                    "DECIMAL("
                        + (digits.whole() + digits.fraction() < MOST_DIGITS - 1 ? MOST_DIGITS : 38)
                        + ","
                        + digits.fraction()
                        + ")"),
        null,
        notation,
        null);
  }

  /** Throws {@link IllegalArgumentException} if the pattern is not valid. */
  static DateTimeFormatter formatterOf(String pattern) {
    return FORMATTERS.computeIfAbsent(
        pattern,
        any ->
            DateTimeFormatter.ofPattern(pattern.replace('y', 'u'), Locale.US)
                .withResolverStyle(ResolverStyle.STRICT));
  }
}
