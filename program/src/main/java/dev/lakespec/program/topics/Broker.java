package dev.lakespec.program.topics;

import java.util.Map;
import java.util.TreeMap;

/**
 * A {@code CONNECTION} in one environment.
 *
 * @param settings those of Kafka's clients, under Kafka's own names
 * @param secrets the further settings whose values are secret
 */
public record Broker(String name, Map<String, String> settings, Map<String, Secret> secrets) {
  public static final String SERVERS = "bootstrap.servers";

  /** What Spark puts before the name of a client's setting. */
  public static final String PREFIX = "kafka.";

  /**
   * The settings of a reader. Kafka's own default would also give it the records of aborted
   * transactions.
   */
  public Map<String, String> settingsOfReader() {
    Map<String, String> all = new TreeMap<>(settings);
    all.putIfAbsent("isolation.level", "read_committed");
    return all;
  }
}
