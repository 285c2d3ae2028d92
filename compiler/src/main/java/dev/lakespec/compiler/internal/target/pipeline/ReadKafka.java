package dev.lakespec.compiler.internal.target.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.topics.Broker;
import dev.lakespec.program.topics.Topics;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The subquery that gives a topic's columns from {@code read_kafka}. */
record ReadKafka(Entity topic, Query query, Placement placement) {
  private static final String TEXT = "CAST(value AS STRING)";
  private static final String CORRUPT = "_corrupt_record";

  /**
   * How a format is read.
   *
   * @param parsed the SQL for a struct of the value's fields, or null if the value is the one
   *     column
   * @param misfits the conditions under which a value does not fit, and which that SQL lets pass
   */
  private record Format(@Nullable String parsed, List<String> misfits) {}

  String sqlOf(TableRead read) {
    Map<String, String> options = placement.optionsOf(topic);
    Format format =
        switch (requireNonNull(topic.storage().format())) {
          case "json" -> json(options);
          case "avro" -> avro(options);
          default -> new Format(null, List.of("NOT is_valid_utf8(value)"));
        };
    List<String> added = new ArrayList<>(List.of("*"));
    if (format.parsed() != null) {
      added.add(format.parsed() + " AS parsed");
    }
    if (!format.misfits().isEmpty()) {
      added.add(
          "value IS NOT NULL AND "
              + SqlFormat.block(List.of(String.join("\nOR ", format.misfits())))
              + " AS misfit");
    }
    boolean rescues = query.rescued().contains(topic.name());
    List<String> items =
        new ArrayList<>(
            topic.columns().stream().map(column -> itemOf(column, format, options)).toList());
    for (String hidden : query.hiddenColumnsOf(topic.name())) {
      items.add(
          (hidden.equals(FileSource.METADATA)
                  ? Topics.METADATA_SQL
                  : "IF(misfit, to_json(named_struct('" + CORRUPT + "', " + TEXT + ")), NULL)")
              + " AS "
              + hidden);
    }
    String records = "STREAM read_kafka" + SqlFormat.block(arguments(read));
    return SqlFormat.block(
        List.of(
            SqlFormat.clause("SELECT", items)
                + "\nFROM "
                + SqlFormat.block(List.of(SqlFormat.clause("SELECT", added) + "\nFROM " + records))
                + (rescues || format.misfits().isEmpty()
                    ? ""
                    : "\nWHERE assert_true"
                        + SqlFormat.block(
                            List.of(
                                "NOT misfit",
                                "format_string('%s, partition %d, offset %d does not fit "
                                    + topic.name()
                                    + "', topic, partition, offset)"))
                        + " IS NULL")));
  }

  private static String itemOf(Column column, Format format, Map<String, String> options) {
    String schema = options.get(Topics.SCHEMA);
    String alias = " AS " + Quote.name(column.name());
    String field = "parsed." + Quote.name(column.name());
    if (schema == null) {
      return format.parsed() == null ? TEXT + alias : field;
    }
    boolean exists =
        Json.read(schema)
            .orElseThrow()
            .path("fields")
            .valueStream()
            .anyMatch(each -> each.path("name").asText().equalsIgnoreCase(column.name()));
    return "CAST(" + (exists ? field : "NULL") + " AS " + column.type().bare().sql() + ")" + alias;
  }

  /**
   * {@code from_json} would pass over a key that is not listed, or that is in another letter case.
   */
  private Format json(Map<String, String> options) {
    String schema =
        topic.columns().stream().map(column -> column.bare().sql()).collect(joining(", "))
            + ", "
            + CORRUPT
            + " STRING";
    List<String> passed =
        new ArrayList<>(List.of("'columnNameOfCorruptRecord', '" + CORRUPT + "'"));
    options.entrySet().stream()
        .filter(option -> !FileOptions.OF_FIT.contains(option.getKey()))
        .forEach(
            option ->
                passed.add(Quote.string(option.getKey()) + ", " + Quote.string(option.getValue())));
    String unknown = "k NOT IN " + listed(Column.names(topic.columns()));
    if (Boolean.parseBoolean(options.get("allowExtraColumns"))) {
      unknown += " AND lower(k) IN " + listed(topic.columns().stream().map(Column::key).toList());
    }
    return new Format(
        "from_json"
            + SqlFormat.block(
                List.of(TEXT, Quote.string(schema), "map(" + String.join(", ", passed) + ")")),
        List.of(
            "parsed." + CORRUPT + " IS NOT NULL",
            "coalesce(exists(json_object_keys(" + TEXT + "), k -> " + unknown + "), true)"));
  }

  private static String listed(List<String> names) {
    return names.stream().map(Quote::string).collect(joining(", ", "(", ")"));
  }

  private static Format avro(Map<String, String> options) {
    String id = options.get(Topics.SCHEMA_ID);
    return new Format(
        "from_avro"
            + SqlFormat.block(
                List.of(
                    id == null ? "value" : "substring(value, 6)",
                    Quote.string(requireNonNull(options.get(Topics.SCHEMA))),
                    "map('mode', 'FAILFAST')")),
        id == null
            ? List.of()
            : List.of(
                "substring(value, 1, 5) <> X'00"
                    + HexFormat.of().withUpperCase().toHexDigits(Integer.parseInt(id))
                    + "'"));
  }

  private List<String> arguments(TableRead read) {
    Topics topics = placement.topicsOf(topic).orElseThrow();
    Map<String, String> settings = new TreeMap<>();
    topics
        .broker()
        .settingsOfReader()
        .forEach((key, value) -> settings.put(key, Quote.string(value)));
    topics
        .broker()
        .secrets()
        .forEach(
            (key, secret) ->
                settings.put(
                    key,
                    "secret("
                        + Quote.string(secret.scope())
                        + ", "
                        + Quote.string(secret.key())
                        + ")"));
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "bootstrapServers => " + settings.remove(Broker.SERVERS),
                topics.subscription().getKey()
                    + " => "
                    + Quote.string(topics.subscription().getValue())));
    Topics.forSpark(read.options())
        .forEach((key, value) -> arguments.add(key + " => " + Quote.string(value)));
    settings.forEach(
        (key, value) -> arguments.add(Quote.backquoted(Broker.PREFIX + key) + " => " + value));
    return arguments;
  }
}
