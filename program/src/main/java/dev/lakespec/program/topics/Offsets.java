package dev.lakespec.program.topics;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.program.text.Json;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/**
 * An offset for each of some partitions, as Spark writes them in checkpoints and takes them in
 * {@code startingOffsets}.
 */
public record Offsets(SortedMap<Partition, Long> byPartition) {
  public static final Offsets NONE = new Offsets(new TreeMap<>());

  /** One partition of a topic. */
  public record Partition(String topic, int number) implements Comparable<Partition> {
    @Override
    public int compareTo(Partition other) {
      return comparing(Partition::topic).thenComparingInt(Partition::number).compare(this, other);
    }

    @Override
    public String toString() {
      return "partition " + number + " of `" + topic + "`";
    }
  }

  /** Empty unless the text is JSON of the form <code>{"topic": {"0": 17}}</code>. */
  public static Optional<Offsets> parse(String text) {
    JsonNode topics = Json.read(text).filter(JsonNode::isObject).orElse(null);
    if (topics == null || !topics.valueStream().allMatch(JsonNode::isObject)) {
      return Optional.empty();
    }
    SortedMap<Partition, Long> found = new TreeMap<>();
    for (Map.Entry<String, JsonNode> topic : topics.properties()) {
      for (Map.Entry<String, JsonNode> each : topic.getValue().properties()) {
        if (!each.getKey().matches("\\d{1,9}")
            || !each.getValue().asText().matches("\\d{1,18}|-[12]")) {
          return Optional.empty();
        }
        found.put(
            new Partition(topic.getKey(), Integer.parseInt(each.getKey())),
            each.getValue().asLong());
      }
    }
    return Optional.of(new Offsets(found));
  }

  public Set<Partition> partitions() {
    return byPartition.keySet();
  }

  /** The offset of a partition, or 0 for one that is not here. */
  public long of(Partition partition) {
    return byPartition.getOrDefault(partition, 0L);
  }

  public Offsets where(Predicate<Partition> chosen) {
    SortedMap<Partition, Long> kept = new TreeMap<>(byPartition);
    kept.keySet().removeIf(chosen.negate());
    return new Offsets(kept);
  }

  /** Both sets of offsets. Where they have the same partition, {@code other} wins. */
  public Offsets with(Offsets other) {
    SortedMap<Partition, Long> all = new TreeMap<>(byPartition);
    all.putAll(other.byPartition);
    return new Offsets(all);
  }

  /** The same partitions, with other offsets. */
  public Offsets map(ToLongFunction<Partition> offset) {
    SortedMap<Partition, Long> all = new TreeMap<>(byPartition);
    all.replaceAll((partition, old) -> offset.applyAsLong(partition));
    return new Offsets(all);
  }

  public String json() {
    ObjectNode topics = Json.object();
    byPartition.forEach(
        (partition, offset) ->
            topics
                .withObjectProperty(partition.topic())
                .put(String.valueOf(partition.number()), offset));
    return Json.line(topics);
  }
}
