package dev.lakespec.program.files;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.topics.Topics;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The options for reading each file format. An option that Spark has too keeps Spark's name. */
public final class FileOptions {
  public static final List<String> FORMATS =
      List.of("csv", "json", "parquet", "avro", "orc", "text");

  /**
   * The option that allows a file set to have no files, even though the tables that are recomputed
   * from it then become empty.
   */
  public static final String ALLOW_EMPTY = "allowEmpty";

  /** The option for the number of lines to skip at the end of a CSV file. */
  public static final String SKIP_FOOTER_ROWS = "skipFooterRows";

  /** The options that say which input is acceptable. Only Lakespec's own reader knows them. */
  public static final List<String> OF_FIT =
      List.of(
          "allowExtraColumns",
          "allowMissingColumns",
          "repeatedHeaders",
          ALLOW_EMPTY,
          SKIP_FOOTER_ROWS);

  /** Defaults that make Spark's own reader strict. Lakespec's reader is strict without them. */
  public static final List<String> OF_SPARKS_READER = List.of("enforceSchema", "mode");

  /**
   * Java's names for some Windows code pages. Users who write {@code cp932} mean the Windows
   * encoding, but Java takes such numbers for an IBM or other encoding.
   */
  private static final Map<String, String> WINDOWS_CODE_PAGES =
      Map.of(
          "874", "x-windows-874",
          "932", "windows-31j",
          "936", "x-mswin-936",
          "949", "x-windows-949",
          "950", "x-windows-950");

  private static final List<String> OF_ALL_FORMATS =
      List.of("pathGlobFilter", "recursiveFileLookup", ALLOW_EMPTY);
  private static final List<String> OF_CSV_AND_JSON =
      List.of(
          "encoding",
          "lineSep",
          "multiLine",
          "dateFormat",
          "timestampFormat",
          "timestampNTZFormat",
          "timeZone",
          "locale",
          "allowExtraColumns");
  private static final List<String> OF_FORMATS_WITH_SCHEMA =
      List.of("allowExtraColumns", "allowMissingColumns");
  private static final Map<String, List<String>> BY_FORMAT =
      Map.of(
          "csv",
              Lists.concat(
                  List.of(
                      "sep",
                      "header",
                      "skipRows",
                      SKIP_FOOTER_ROWS,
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
                      "maxCharsPerColumn",
                      "allowMissingColumns",
                      "repeatedHeaders"),
                  OF_CSV_AND_JSON),
          "json",
              Lists.concat(
                  List.of(
                      "allowComments",
                      "allowUnquotedFieldNames",
                      "allowSingleQuotes",
                      "allowNumericLeadingZeros",
                      "allowNonNumericNumbers",
                      "allowBackslashEscapingAnyCharacter",
                      "allowUnquotedControlChars"),
                  OF_CSV_AND_JSON),
          "parquet",
              Lists.concat(
                  List.of("datetimeRebaseMode", "int96RebaseMode"), OF_FORMATS_WITH_SCHEMA),
          "avro", Lists.concat(List.of("datetimeRebaseMode"), OF_FORMATS_WITH_SCHEMA),
          "orc", OF_FORMATS_WITH_SCHEMA,
          "text", List.of("encoding", "lineSep", "wholetext"));
  private static final Map<String, String> SYNONYMS =
      Map.of("delimiter", "sep", "charset", "encoding");
  private static final Pattern BOOLEAN =
      Pattern.compile("header|multiLine|wholetext|recursiveFileLookup|(allow|ignore).*");

  private FileOptions() {}

  public static List<String> names(String format) {
    return Lists.concat(BY_FORMAT.getOrDefault(format, List.of()), OF_ALL_FORMATS);
  }

  /** The options of a format when it is that of a topic's values. */
  public static List<String> namesInTopics(String format) {
    List<String> ofFiles =
        Lists.concat(OF_ALL_FORMATS, List.of("encoding", "lineSep", "multiLine", "wholetext"));
    return Lists.concat(
        format.equals("avro") ? List.of(Topics.SCHEMA_FILE, Topics.SCHEMA_ID) : List.of(),
        names(format).stream().filter(name -> !ofFiles.contains(name)).toList());
  }

  public static List<String> namesAndSynonyms(String format) {
    return Lists.concat(
        names(format),
        SYNONYMS.keySet().stream()
            .filter(synonym -> canonical(format, synonym).isPresent())
            .sorted()
            .toList());
  }

  /**
   * The canonical name of an option, which may be given as a synonym or in any letter case. Empty
   * if the format has no such option.
   */
  public static Optional<String> canonical(String format, String key) {
    return Lists.concat(names(format), namesInTopics(format)).stream()
        .filter(SYNONYMS.getOrDefault(Name.key(key), key)::equalsIgnoreCase)
        .findFirst();
  }

  /** If the value is invalid for this option, a description of the valid values. */
  public static Optional<String> refusal(String format, String key, String value) {
    String name = canonical(format, key).orElse(key);
    if (value.matches(".*\\{\\w+}.*")) {
      return Optional.empty(); // The value differs by environment.
    }
    if (BOOLEAN.matcher(name).matches()) {
      return unless(value.matches("(?i)true|false"), "`true` or `false`");
    }
    return switch (name) {
      case "quote", "escape", "comment" ->
          unless(value.matches("[^\r\n]?") && value.length() <= 1, "one character");
      case "sep" -> unless(value.matches("[^\r\n]+"), "the text between two values, such as `;`");
      case "lineSep" ->
          unless(
              value.matches("\r\n|\r|\n"),
              "LF, CRLF or CR, or leave the option out; no other line ending is supported");
      case "skipRows", SKIP_FOOTER_ROWS, Topics.SCHEMA_ID ->
          unless(value.matches("\\d{1,9}"), "a whole number");
      case "datetimeRebaseMode", "int96RebaseMode" ->
          unless(
              value.matches("(?i)corrected|legacy|exception"),
              "`CORRECTED`, `LEGACY` or `EXCEPTION`");
      case "maxCharsPerColumn" ->
          unless(value.matches("-1|[1-9]\\d{0,8}"), "a whole number, or -1 for no limit");
      case "repeatedHeaders" -> unless(value.matches("(?i)skip|keep"), "`skip` or `keep`");
      case "encoding" ->
          unless(
              isValid(() -> encoding(value)),
              "the name of an encoding, such as `UTF-16` or `windows-1252`");
      case "timeZone" ->
          unless(isValid(() -> ZoneId.of(value)), "a zone such as `Europe/Berlin` or `+09:00`");
      case "locale" ->
          unless(value.matches("[A-Za-z]{2,3}(-\\p{Alnum}+)*"), "a language tag such as `de-DE`");
      case "dateFormat", "timestampFormat", "timestampNTZFormat" ->
          unless(
              isValid(() -> DateTimeFormatter.ofPattern(value)), "a pattern such as `dd.MM.yyyy`");
      default -> Optional.empty();
    };
  }

  /** The encoding that a value of the option {@code encoding} means. */
  public static Charset encoding(String name) {
    return Charset.forName(
        WINDOWS_CODE_PAGES.getOrDefault(name.replaceFirst("(?i)^(cp|windows)[-_]?", ""), name));
  }

  /**
   * The value of the option {@code encoding} to pass to a reader that uses Java's names of
   * encodings. It differs from {@code name} only for a Windows code page.
   */
  public static String encodingForJava(String name) {
    return isValid(() -> encoding(name))
            && !(Charset.isSupported(name) && Charset.forName(name).equals(encoding(name)))
        ? encoding(name).name()
        : name;
  }

  private static Optional<String> unless(boolean fits, String wanted) {
    return fits ? Optional.empty() : Optional.of(wanted);
  }

  private static boolean isValid(Supplier<Object> parse) {
    try {
      return parse.get() != null;
    } catch (IllegalArgumentException | DateTimeException refused) {
      return false;
    }
  }

  /**
   * The options that a format is read with unless the spec overrides them. CSV follows RFC 4180,
   * and malformed input is an error.
   */
  public static Map<String, String> defaults(String format) {
    Map<String, String> options = new LinkedHashMap<>();
    if (format.equals("csv")) {
      options.put("header", "true");
      options.put("multiLine", "true");
      options.put("escape", "\"");
      options.put("enforceSchema", "false");
    }
    if (format.equals("csv") || format.equals("json")) {
      options.put("mode", "FAILFAST");
    }
    return options;
  }
}
