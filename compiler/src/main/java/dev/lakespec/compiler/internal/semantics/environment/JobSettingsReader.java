package dev.lakespec.compiler.internal.semantics.environment;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.SparkMessages;
import java.text.ParseException;
import java.time.Instant;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.quartz.CronExpression;

/** Validates the keys of an {@code ENVIRONMENT} that are about its job. */
final class JobSettingsReader {
  static final List<String> KEYS =
      List.of("schedule", "trigger", "run_as", "notify", "workers", "root_path");

  private static final Pattern ADDRESS = Pattern.compile("[^@\\s,;${}]+@[^@\\s,;${}]+");
  private static final Pattern APPLICATION_ID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private final Map<String, Literal> given;
  private final Report report;

  private JobSettingsReader(Map<String, Literal> given, Report report) {
    this.given = given;
    this.report = report;
  }

  /** {@code given} has the environment's values, by their keys in lower case. */
  static JobSettings read(Map<String, Literal> given, TargetProfile target, Report report) {
    Map<String, Span> keys =
        KEYS.stream()
            .filter(given::containsKey)
            .collect(toMap(key -> key, key -> requireNonNull(given.get(key)).span()));
    if (!target.capabilities().contains(Capability.BUNDLE)) {
      keys.forEach(
          (key, span) ->
              report.add(
                  Code.TARGET.at(
                      span,
                      "`"
                          + key
                          + "` is about a job on Databricks, and the target `"
                          + target.name()
                          + "` has none",
                      "remove it, or set `target` to `databricks` or `dlt`")));
      return JobSettings.NONE;
    }
    if (keys.containsKey("schedule") && keys.containsKey("trigger")) {
      report.add(
          Code.ENVIRONMENT.at(
              keys.get("trigger"),
              "a job has a `schedule` or a `trigger`, not both",
              "remove one of the two"));
    }
    JobSettingsReader reader = new JobSettingsReader(given, report);
    return new JobSettings(
        reader.value("schedule").flatMap(reader::schedule).orElse(null),
        reader.value("trigger").flatMap(reader::trigger).orElse(null),
        reader
            .matching(
                "run_as",
                ADDRESS + "|" + APPLICATION_ID,
                "a user's address, or the application ID of a service principal")
            .orElse(null),
        reader
            .matching(
                "notify",
                "\\s*" + ADDRESS + "(\\s*,\\s*" + ADDRESS + ")*\\s*",
                "email addresses, separated by commas")
            .map(list -> List.of(list.strip().split("\\s*,\\s*")))
            .orElse(List.of()),
        reader
            .matching("workers", "[1-9]\\d{0,4}", "a whole number from 1 to 99999")
            .map(Integer::valueOf)
            .orElse(null),
        reader
            .matching(
                "root_path",
                "(?!/Volumes/)/[^\\p{Cc}]*[^\\p{Cc}/]/?",
                "a folder of the workspace, such as `/Workspace/lakes/shop`")
            .orElse(null),
        keys);
  }

  private Optional<Literal> value(String key) {
    return Optional.ofNullable(given.get(key));
  }

  private Optional<String> matching(String key, String pattern, String wanted) {
    value(key)
        .filter(value -> !value.value().matches(pattern))
        .ifPresent(
            value ->
                report.add(
                    Code.INVALID_VALUE.at(
                        value.span(),
                        "`" + key + "` cannot be `" + value.value() + "`",
                        "give " + wanted)));
    return value(key).map(Literal::value).filter(value -> value.matches(pattern));
  }

  private Optional<JobSettings.Trigger> trigger(Literal value) {
    Map<String, JobSettings.Trigger> triggers = new LinkedHashMap<>();
    Stream.of(JobSettings.Trigger.values())
        .forEach(each -> triggers.put(Name.key(each.name()), each));
    JobSettings.Trigger trigger = triggers.get(Name.key(value.value()));
    if (trigger == null) {
      report.add(
          Diagnostic.notOneOf(
              value.span(), "a trigger", value.value(), List.copyOf(triggers.keySet())));
    }
    return Optional.ofNullable(trigger);
  }

  private Optional<String> schedule(Literal value) {
    List<String> fields = List.of(value.value().strip().split("\\s+"));
    String cron = String.join(" ", fields);
    Optional<String> problem =
        fields.size() == 6 || fields.size() == 7
            ? problemOf(cron)
            : Optional.of("it has " + Display.count(fields.size(), "field") + ", not 6 or 7");
    problem.ifPresent(
        why ->
            report.add(
                Code.INVALID_VALUE.at(
                    value.span(),
                    "this is no Quartz cron expression: " + why,
                    "write the second, minute, hour, day of the month, month and day of the week, with `?` for one of the two days, as in `0 30 6 ? * MON-FRI`")));
    return problem.isPresent() ? Optional.empty() : Optional.of(cron);
  }

  private static Optional<String> problemOf(String cron) {
    try {
      CronExpression parsed = new CronExpression(cron);
      parsed.setTimeZone(TimeZone.getTimeZone("UTC"));
      return parsed.getNextValidTimeAfter(Date.from(Instant.EPOCH)) == null
          ? Optional.of("no day matches it")
          : Optional.empty();
    } catch (ParseException | IllegalArgumentException wrong) {
      return Optional.of(SparkMessages.plain(String.valueOf(wrong.getMessage())));
    }
  }
}
