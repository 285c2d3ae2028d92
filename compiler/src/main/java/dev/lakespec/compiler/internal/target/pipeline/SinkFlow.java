package dev.lakespec.compiler.internal.target.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Endpoint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.topics.Broker;
import dev.lakespec.program.topics.Topics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The sink of a pipeline and the flow that feeds it. They are in Python, since a pipeline's SQL has
 * no sinks.
 */
final class SinkFlow {
  private SinkFlow() {}

  static String of(Entity sink, Placement placement) {
    Map<String, String> options = new LinkedHashMap<>();
    if (sink.storage().endpoint() instanceof Endpoint.Delta delta) {
      List<String> name = placement.partsOf(delta.table());
      boolean isPath = name.size() == 2 && name.get(0).equals("delta") && name.get(1).contains("/");
      options.put(
          isPath ? "path" : "tableName",
          PythonText.string(isPath ? name.get(1) : placement.sqlOf(delta.table())));
    }
    Optional<Topics> topics = placement.topicsOf(sink);
    topics.ifPresent(
        topic -> {
          topic
              .broker()
              .settings()
              .forEach((key, value) -> options.put(Broker.PREFIX + key, PythonText.string(value)));
          topic
              .broker()
              .secrets()
              .forEach(
                  (key, secret) ->
                      options.put(
                          Broker.PREFIX + key,
                          "dbutils.secrets.get("
                              + PythonText.string(secret.scope())
                              + ", "
                              + PythonText.string(secret.key())
                              + ")"));
          options.put("topic", PythonText.string(topic.names().get(0)));
        });
    return PythonText.filled(
        "sink.py",
        Map.of(
            "NAME", PythonText.string("sink__" + sink.name().name()),
            "FORMAT", PythonText.string(topics.isPresent() ? "kafka" : "delta"),
            "OPTIONS",
                options.entrySet().stream()
                    .map(
                        option ->
                            "    "
                                + PythonText.string(option.getKey())
                                + ": "
                                + option.getValue()
                                + ",\n")
                    .collect(joining("", "{\n", "}")),
            "ROWS",
                PythonText.lines(ReadFiles.bind(requireNonNull(sink.query()), false, placement))));
  }
}
