package dev.lakespec.program.topics;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Types;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The topics that an entity reads, or the one that a sink writes.
 *
 * @param isPattern whether {@code names} is one regular expression
 */
public record Topics(Broker broker, List<String> names, boolean isPattern) {
  public static final List<String> FORMATS = List.of("json", "avro", "text");

  public static final String STARTING_OFFSETS = "startingOffsets";
  public static final String STARTING_TIMESTAMP = "startingTimestamp";
  public static final String MAX_OFFSETS = "maxOffsetsPerTrigger";

  /** The option that names the file of the writer's schema. */
  public static final String SCHEMA_FILE = "schemaFile";

  /** The option in which a load has the content of that file. */
  public static final String SCHEMA = "avroSchema";

  /** The option for values that start with the header of a schema registry. */
  public static final String SCHEMA_ID = "schemaId";

  /** The fields of a record's {@code _metadata}. */
  public static final SqlType.StructOf METADATA =
      new SqlType.StructOf(
          List.of(
              Column.of("topic", Types.STRING),
              Column.of("partition", Types.INT),
              Column.of("offset", Types.BIGINT),
              Column.of("timestamp", Types.TIMESTAMP),
              Column.of("key", Types.BINARY),
              Column.of(
                  "headers",
                  new SqlType.ArrayOf(
                      new SqlType.StructOf(
                          List.of(
                              Column.of("key", Types.STRING), Column.of("value", Types.BINARY))))),
              Column.of("tombstone", Types.BOOLEAN)));

  /** The SQL for {@link #METADATA}, over a row of Spark's reader. */
  public static final String METADATA_SQL =
      "struct(topic, partition, offset, timestamp, key, headers, value IS NULL AS tombstone)";

  /** The option of Spark's reader that chooses these topics. */
  public Map.Entry<String, String> subscription() {
    return Map.entry(isPattern ? "subscribePattern" : "subscribe", String.join(",", names));
  }

  public boolean includes(String topic) {
    return isPattern ? topic.matches(names.get(0)) : names.contains(topic);
  }

  /**
   * Stands where a file set has its folder, in marks and checkpoints. It leaves out the brokers,
   * whose addresses may change.
   */
  public String address() {
    return (isPattern ? "kafka-pattern:" : "kafka:")
        + names.stream().sorted().collect(joining("+"));
  }

  /** As a spec would write it. */
  public String written() {
    String listed = names.stream().map(Quote::string).collect(joining(", "));
    return broker.name()
        + " TOPIC "
        + (isPattern ? "PATTERN " + listed : names.size() == 1 ? listed : "(" + listed + ")");
  }

  /**
   * A value of {@link #STARTING_TIMESTAMP}, which is in UTC unless it has an offset. Empty if it is
   * no time.
   */
  public static Optional<Instant> timeOf(String value) {
    try {
      return Optional.of(
          Instant.from(
              new DateTimeFormatterBuilder()
                  .appendPattern("uuuu-MM-dd[ HH:mm[:ss[.SSS]]][X]")
                  .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
                  .toFormatter(Locale.ROOT)
                  .withResolverStyle(ResolverStyle.STRICT)
                  .withZone(ZoneOffset.UTC)
                  .parse(value.replace('T', ' '))));
    } catch (DateTimeParseException wrong) {
      return Optional.empty();
    }
  }

  /** A read's options as Spark's reader takes them. */
  public static Map<String, String> forSpark(Map<String, String> options) {
    Map<String, String> taken = new TreeMap<>(options);
    taken.keySet().retainAll(List.of(STARTING_OFFSETS, STARTING_TIMESTAMP, MAX_OFFSETS));
    if (taken.computeIfPresent(
            STARTING_TIMESTAMP,
            (key, time) -> String.valueOf(timeOf(time).orElseThrow().toEpochMilli()))
        == null) {
      taken.putIfAbsent(STARTING_OFFSETS, "earliest");
    } else {
      taken.put("startingOffsetsByTimestampStrategy", "latest");
    }
    taken.put("includeHeaders", "true");
    return taken;
  }
}
