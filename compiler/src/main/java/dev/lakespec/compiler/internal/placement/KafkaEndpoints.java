package dev.lakespec.compiler.internal.placement;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.semantics.environment.Template;
import dev.lakespec.compiler.model.Endpoint;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.program.topics.Broker;
import dev.lakespec.program.topics.Offsets;
import dev.lakespec.program.topics.Secret;
import dev.lakespec.program.topics.Topics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Fills an environment's variables into topics and their connection, and checks the result. */
final class KafkaEndpoints {
  private static final String SERVER = "(\\w+://)?(\\[[^]]+]|[^\\s,:/]+):\\d{1,5}";

  private KafkaEndpoints() {}

  static Topics topicsOf(Endpoint.Kafka kafka, Environment environment) {
    Map<String, String> settings = new TreeMap<>();
    Map<String, Secret> secrets = new TreeMap<>();
    kafka
        .connection()
        .settings()
        .forEach(each -> settings.put(each.key().value(), filled(each.value(), environment)));
    kafka
        .connection()
        .secrets()
        .forEach(
            each ->
                Secret.parse(filled(each.value(), environment))
                    .ifPresent(secret -> secrets.put(each.key().value(), secret)));
    return new Topics(
        new Broker(kafka.connection().name().key(), settings, secrets),
        kafka.names().stream().map(name -> filled(name, environment)).distinct().toList(),
        kafka.isPattern());
  }

  private static String filled(Literal text, Environment environment) {
    return Template.fill(text.value(), environment.variables());
  }

  static List<Diagnostic> check(Endpoint.Kafka kafka, Environment environment) {
    List<Diagnostic> found = new ArrayList<>();
    Map<Literal, Function<String, Optional<String>>> rules = new LinkedHashMap<>();
    kafka
        .names()
        .forEach(
            name ->
                rules.put(
                    name,
                    kafka.isPattern()
                        ? KafkaEndpoints::faultOfPattern
                        : unless(
                            "[\\w.-]{1,249}",
                            "the name of one topic, in ASCII letters, digits, `.`, `_` and `-`")));
    kafka
        .connection()
        .settings()
        .forEach(
            each ->
                rules.put(
                    each.value(),
                    unless(
                        each.key().value().equals(Broker.SERVERS)
                            ? SERVER + "(\\s*,\\s*" + SERVER + ")*"
                            : "(?s).*",
                        "`host:port`, or several with commas between them")));
    kafka.connection().secrets().stream()
        .filter(each -> !Template.variables(each.value().value()).isEmpty())
        .forEach(
            each ->
                rules.put(
                    each.value(),
                    name ->
                        Secret.parse(name).isPresent()
                            ? Optional.empty()
                            : Optional.of("'scope/key'")));
    rules.forEach(
        (text, rule) -> {
          // In a pattern, a number in braces is a count.
          List<String> lacking =
              Template.variables(text.value()).stream()
                  .filter(
                      name -> !environment.variables().containsKey(name) && !name.matches("\\d+"))
                  .toList();
          lacking.forEach(
              name ->
                  found.add(
                      Template.unknown(
                          name,
                          text.span(),
                          environment.name(),
                          environment.variables().keySet())));
          rule.apply(filled(text, environment))
              .filter(any -> lacking.isEmpty())
              .ifPresent(
                  wanted ->
                      found.add(
                          Code.INVALID_VALUE.at(
                              text.span(),
                              "this cannot be `" + filled(text, environment) + "`",
                              "give " + wanted)));
        });
    return found;
  }

  private static Function<String, Optional<String>> unless(String pattern, String wanted) {
    return value -> Optional.of(wanted).filter(any -> !value.matches(pattern));
  }

  private static Optional<String> faultOfPattern(String pattern) {
    try {
      Pattern.compile(pattern);
      return Optional.empty();
    } catch (PatternSyntaxException wrong) {
      return Optional.of(
          "a regular expression of Java, such as 'clicks-.*': " + wrong.getDescription());
    }
  }

  /** Offsets for a topic that is not read are a mistake, which would otherwise be ignored. */
  static Optional<Diagnostic> checkStart(TableRead read, Topics topics) {
    return Optional.ofNullable(read.options().get(Topics.STARTING_OFFSETS))
        .flatMap(Offsets::parse)
        .filter(any -> !topics.isPattern())
        .flatMap(
            start ->
                start.partitions().stream()
                    .map(Offsets.Partition::topic)
                    .filter(topic -> !topics.includes(topic))
                    .findFirst())
        .map(
            topic ->
                Code.INVALID_VALUE.at(
                    read.span(),
                    "`"
                        + Topics.STARTING_OFFSETS
                        + "` names `"
                        + topic
                        + "`, which `"
                        + read.relation()
                        + "` does not read",
                    "name " + Suggestions.oneOf(topics.names())));
  }
}
