package dev.lakespec.compiler.internal.semantics.resolve;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.references.ParsedQuery;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.program.topics.Offsets;
import dev.lakespec.program.topics.Topics;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The options in {@code STREAM x WITH (...)}. */
final class ReadOptions {
  private static final String TRUTH = "(?i)true|false";
  private static final Pattern SIZE =
      Pattern.compile("(?i)([1-9]\\d{0,11}(?=b?$)|[1-9]\\d{0,5})([kmgt]?)b?");
  private static final String MAX_FILES = "maxFilesPerTrigger";
  private static final String MAX_BYTES = "maxBytesPerTrigger";

  /** The kinds of source, which differ in their options. */
  enum Of {
    TABLE,
    FILES,
    TOPIC
  }

  /** {@code wanted} completes the hint "use ...". */
  private record Option(String name, Set<Of> sources, Predicate<String> accepts, String wanted) {}

  // A stream that starts at the version `latest` would skip what arrives between runs until it has
  // had a batch, so only numbers are taken.
  private static final List<Option> ALL =
      List.of(
          new Option(
              TableRead.Mode.CHANGE_FEED.option(),
              EnumSet.of(Of.TABLE),
              value -> value.matches(TRUTH),
              "`true` or `false`"),
          new Option(
              TableRead.Mode.SKIPPING_CHANGES.option(),
              EnumSet.of(Of.TABLE),
              value -> value.matches(TRUTH),
              "`true` or `false`"),
          new Option(
              "startingVersion",
              EnumSet.of(Of.TABLE),
              value -> value.matches("\\d{1,18}"),
              "the number of a version"),
          new Option(
              Topics.STARTING_TIMESTAMP,
              EnumSet.of(Of.TABLE, Of.TOPIC),
              value -> Topics.timeOf(value).isPresent(),
              "a time in UTC, such as '2025-01-31' or '2025-01-31 18:00:00'"),
          new Option(
              FileSource.INCLUDE_EXISTING,
              EnumSet.of(Of.FILES),
              value -> value.matches(TRUTH),
              "`true` or `false`"),
          new Option(
              MAX_FILES,
              EnumSet.of(Of.TABLE, Of.FILES),
              value -> value.matches("[1-9]\\d{0,8}"),
              "a whole number above 0"),
          new Option(
              MAX_BYTES,
              EnumSet.of(Of.TABLE, Of.FILES),
              SIZE.asMatchPredicate(),
              "a size such as 5000000 or '10g'"),
          new Option(
              Topics.STARTING_OFFSETS,
              EnumSet.of(Of.TOPIC),
              value -> value.matches("earliest|latest") || Offsets.parse(value).isPresent(),
              "'earliest', 'latest' or JSON such as '{\"clicks\": {\"0\": 17}}'"),
          new Option(
              Topics.MAX_OFFSETS,
              EnumSet.of(Of.TOPIC),
              value -> value.matches("[1-9]\\d{0,17}"),
              "a whole number above 0"));

  private ReadOptions() {}

  private static Optional<Option> named(String key) {
    return ALL.stream().filter(option -> option.name().equalsIgnoreCase(key)).findFirst();
  }

  private static List<TableRead.Mode> modesOf(ParsedQuery.Reference reference) {
    return Stream.of(TableRead.Mode.CHANGE_FEED, TableRead.Mode.SKIPPING_CHANGES)
        .filter(
            mode ->
                reference.stream()
                    && reference.options().entrySet().stream()
                        .anyMatch(
                            option ->
                                option.getKey().equalsIgnoreCase(mode.option())
                                    && option.getValue().equalsIgnoreCase("true")))
        .toList();
  }

  static TableRead.Mode modeOf(ParsedQuery.Reference reference) {
    return modesOf(reference).stream()
        .findFirst()
        .orElse(
            reference.stream()
                ? TableRead.Mode.APPENDED
                : reference.changes() ? TableRead.Mode.TABLE_CHANGES : TableRead.Mode.WHOLE);
  }

  /**
   * The valid options that do not choose the mode, in their usual spelling. A size is given in
   * bytes, which is all that Spark's reader of files takes.
   */
  static Map<String, String> othersOf(ParsedQuery.Reference reference) {
    Map<String, String> others = new TreeMap<>();
    reference
        .options()
        .forEach(
            (key, value) ->
                named(key)
                    .filter(option -> ALL.indexOf(option) > 1 && option.accepts().test(value))
                    .ifPresent(
                        option -> {
                          Matcher size = SIZE.matcher(value);
                          others.put(
                              option.name(),
                              option.name().equals(MAX_BYTES) && size.matches()
                                  ? String.valueOf(
                                      Long.parseLong(size.group(1))
                                          << (size.group(2).isEmpty()
                                              ? 0
                                              : 10 * (1 + "kmgt".indexOf(Name.key(size.group(2))))))
                                  : value.matches(TRUTH) ? Name.key(value) : value);
                        }));
    return others;
  }

  static void check(
      ParsedQuery.Reference reference, Relation relation, Of source, Span span, Report report) {
    reference
        .options()
        .forEach(
            (key, value) -> {
              Option option = named(key).orElse(null);
              List<String> fitting =
                  ALL.stream()
                      .filter(each -> each.sources().contains(source))
                      .map(Option::name)
                      .toList();
              if (source != Of.TABLE && (option == null || !option.sources().contains(source))) {
                report.add(
                    Code.STREAM.at(
                        span,
                        "a read of a "
                            + (source == Of.TOPIC ? "topic" : "file set")
                            + " takes no `"
                            + key
                            + "`",
                        "use "
                            + Suggestions.oneOf(fitting)
                            + "; the options of the format belong in the OPTIONS of `"
                            + relation
                            + "`"));
              } else if (option == null || !fitting.contains(option.name())) {
                report.add(Diagnostic.notOneOf(span, "an option of a read", key, fitting));
              } else if (!reference.stream()) {
                report.add(
                    Code.STREAM.at(
                        span,
                        "`" + key + "` is an option of a stream",
                        "write `STREAM " + relation + "`, or remove the option"));
              } else if (!option.accepts().test(value)) {
                report.add(
                    Code.INVALID_VALUE.at(
                        span, "`" + key + "` cannot be `" + value + "`", "use " + option.wanted()));
              }
            });
    Set<String> given = othersOf(reference).keySet();
    String conflict =
        modesOf(reference).size() > 1
            ? "a stream reads the changes or skips them"
            : given.containsAll(List.of("startingVersion", "startingTimestamp"))
                ? "a stream starts at a version or at a time"
                : given.containsAll(List.of(Topics.STARTING_OFFSETS, Topics.STARTING_TIMESTAMP))
                    ? "a stream starts at offsets or at a time"
                    : source == Of.FILES && given.containsAll(List.of(MAX_FILES, MAX_BYTES))
                        ? "a batch of files is limited by their number or their size"
                        : null;
    if (conflict != null) {
      report.add(Code.STREAM.at(span, conflict + ", not both", "keep one of the two options"));
    }
  }
}
