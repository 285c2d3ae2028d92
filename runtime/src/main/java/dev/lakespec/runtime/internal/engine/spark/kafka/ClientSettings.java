package dev.lakespec.runtime.internal.engine.spark.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.program.topics.Broker;
import dev.lakespec.runtime.internal.engine.spark.session.Secrets;
import java.util.HashMap;
import java.util.Map;

/** The settings with which Kafka's clients are opened. */
final class ClientSettings {
  /** Kafka's own limits are a minute or more, and Spark tries several times. */
  private static final Map<String, String> TIME_LIMITS =
      Map.of("default.api.timeout.ms", "20000", "max.block.ms", "20000");

  private ClientSettings() {}

  /** It has the secrets' values. */
  static Map<String, String> of(Broker broker) {
    Map<String, String> settings = new HashMap<>(TIME_LIMITS);
    settings.putAll(broker.settingsOfReader());
    // A client refuses a request's limit that is above that of the whole call.
    settings.merge(
        "request.timeout.ms",
        requireNonNull(settings.get("default.api.timeout.ms")),
        (given, whole) -> given);
    broker.secrets().forEach((key, secret) -> settings.put(key, Secrets.valueOf(secret)));
    return settings;
  }

  static Map<String, String> forSpark(Broker broker) {
    return of(broker).entrySet().stream()
        .collect(toMap(each -> Broker.PREFIX + each.getKey(), Map.Entry::getValue));
  }
}
