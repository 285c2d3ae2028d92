package dev.lakespec.compiler.internal.model;

import dev.lakespec.compiler.internal.text.Name;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The reading options of each file format, by Spark's names. */
public final class FileOptions {
  private static final List<String> ANY = List.of("pathGlobFilter", "recursiveFileLookup");
  private static final List<String> TEXT =
      List.of(
          "encoding",
          "lineSep",
          "multiLine",
          "dateFormat",
          "timestampFormat",
          "timestampNTZFormat",
          "timeZone",
          "locale",
          "enableDateTimeParsingFallback");
  private static final Map<String, List<String>> OWN =
      Map.of(
          "csv",
              List.of(
                  "sep",
                  "header",
                  "quote",
                  "escape",
                  "comment",
                  "nullValue",
                  "emptyValue",
                  "nanValue",
                  "positiveInf",
                  "negativeInf",
                  "ignoreLeadingWhiteSpace",
                  "ignoreTrailingWhiteSpace",
                  "charToEscapeQuoteEscaping",
                  "unescapedQuoteHandling",
                  "maxColumns",
                  "maxCharsPerColumn"),
          "json",
              List.of(
                  "allowComments",
                  "allowUnquotedFieldNames",
                  "allowSingleQuotes",
                  "allowNumericLeadingZeros",
                  "allowNonNumericNumbers",
                  "allowBackslashEscapingAnyCharacter",
                  "allowUnquotedControlChars"),
          "parquet", List.of("datetimeRebaseMode", "int96RebaseMode"));
  private static final Map<String, String> SYNONYMS =
      Map.of("delimiter", "sep", "charset", "encoding");
  private static final Pattern BOOLEAN =
      Pattern.compile("header|multiLine|recursiveFileLookup|(allow|ignore|enable).*");

  private FileOptions() {}

  public static boolean hasFormat(String format) {
    return OWN.containsKey(format);
  }

  public static List<String> names(String format) {
    return Stream.of(
            OWN.getOrDefault(format, List.of()),
            format.equals("parquet") ? List.<String>of() : TEXT,
            ANY)
        .flatMap(List::stream)
        .toList();
  }

  public static List<String> namesAndSynonyms(String format) {
    return Stream.concat(
            names(format).stream(),
            SYNONYMS.keySet().stream().filter(synonym -> canonical(format, synonym).isPresent()))
        .toList();
  }

  /** The one spelling of an option, if the format has it. */
  public static Optional<String> canonical(String format, String key) {
    return names(format).stream()
        .filter(SYNONYMS.getOrDefault(Name.key(key), key)::equalsIgnoreCase)
        .findFirst();
  }

  /** What the value should be, if this one is not that. */
  public static Optional<String> refusal(String format, String key, String value) {
    String name = canonical(format, key).orElse(key);
    String wanted = null;
    if (value.matches(".*\\{\\w+}.*")) {
      return Optional.empty(); // The value differs by environment.
    } else if (BOOLEAN.matcher(name).matches() && !value.matches("(?i)true|false")) {
      wanted = "`true` or `false`";
    } else if (Set.of("quote", "escape", "comment", "charToEscapeQuoteEscaping").contains(name)
        && value.length() > 1) {
      wanted = "one character";
    } else if (name.equals("sep") && value.isEmpty()) {
      wanted = "the text between two values, such as `;`";
    } else if (name.startsWith("max") && !value.matches("-?\\d{1,9}")) {
      wanted = "a whole number";
    } else if (name.equals("encoding")
        && !(value.matches("\\p{Alnum}[\\w.:+-]*") && Charset.isSupported(value))) {
      wanted = "the name of an encoding, such as `UTF-16` or `windows-1252`";
    }
    return Optional.ofNullable(wanted);
  }

  /** What a format is read with unless the spec says otherwise: RFC 4180, and no guessing. */
  public static Map<String, String> defaults(String format) {
    Map<String, String> options = new LinkedHashMap<>();
    if (format.equals("csv")) {
      options.put("header", "true");
      options.put("multiLine", "true");
      options.put("escape", "\"");
      options.put("enforceSchema", "false");
    }
    if (!format.equals("parquet")) {
      options.put("mode", "FAILFAST");
    }
    return options;
  }
}
