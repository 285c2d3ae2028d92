package dev.lakespec.compiler.model;

import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.source.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The place outside the lake from which a topic's records come, or to which a sink's rows go. */
public sealed interface Endpoint {
  /**
   * Topics of Kafka. The names and the settings may hold variables.
   *
   * @param schema the writer's Avro schema on one line, if the values have one
   */
  record Kafka(
      Statement.Connection connection,
      List<Literal> names,
      boolean isPattern,
      @Nullable String schema)
      implements Endpoint {}

  /** A Delta table that others own. */
  record Delta(Relation.External table, Span span) implements Endpoint {}
}
