package dev.lakespec.compiler.internal.semantics.check;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.model.Endpoint;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Lineage;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.program.topics.Topics;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a sink streams, that its columns fit its destination, and that its rows do not come
 * back to it.
 */
final class SinkCheck implements Check {
  private static final List<String> TEXT_OR_BYTES = List.of("STRING", "BINARY");
  private static final Map<String, List<String>> OF_A_RECORD =
      Map.of(
          "value",
          TEXT_OR_BYTES,
          "key",
          TEXT_OR_BYTES,
          "partition",
          List.of("INT"),
          "headers",
          List.of(Column.find(Topics.METADATA.fields(), "headers").orElseThrow().type().sql()));

  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    for (Entity sink : model.sinks()) {
      if (sink.fields().isEmpty()) {
        continue;
      }
      if (sink.reads().stream().noneMatch(TableRead::stream)) {
        found.add(
            Code.SINK.at(
                sink.span(),
                "a sink only appends, so its query must read a stream",
                "write STREAM before the table whose new rows are to go out"));
      }
      if (sink.storage().endpoint() instanceof Endpoint.Kafka) {
        found.addAll(ofRecords(sink));
      } else if (sink.storage().endpoint() instanceof Endpoint.Delta delta) {
        found.addAll(ofRows(sink, delta, model));
      }
      model.dependencies().withUpstream(Set.of(sink.name())).stream()
          .sorted()
          .map(model.entities()::get)
          .filter(entity -> entity != null && readsDestination(entity, sink.storage().endpoint()))
          .findFirst()
          .ifPresent(
              reader ->
                  found.add(
                      Code.SINK.at(
                          sink.span(),
                          "`"
                              + reader.name()
                              + "` reads what this sink writes, so its rows would go round for ever",
                          "send them somewhere else")));
    }
    return found;
  }

  private static boolean readsDestination(Entity entity, @Nullable Endpoint destination) {
    if (destination instanceof Endpoint.Delta delta) {
      return entity.reads().stream()
          .anyMatch(read -> read.stream() && read.relation().equals(delta.table()));
    }
    return destination instanceof Endpoint.Kafka to
        && entity.isTopic()
        && entity.storage().endpoint() instanceof Endpoint.Kafka from
        && from.connection().equals(to.connection())
        && from.names().stream()
            .map(Literal::value)
            .anyMatch(
                name ->
                    from.isPattern()
                        ? matches(name, to.names().get(0).value())
                        : name.equals(to.names().get(0).value()));
  }

  private static boolean matches(String pattern, String topic) {
    try {
      return topic.matches(pattern);
    } catch (PatternSyntaxException reportedElsewhere) {
      return false;
    }
  }

  private static List<Diagnostic> ofRecords(Entity sink) {
    if (Column.find(sink.columns(), "value").isEmpty()) {
      return List.of(
          Code.SINK.at(
              sink.span(),
              "the query gives no column `value`, which becomes each record's content",
              "select one, as in `to_json(struct(*)) AS value`"));
    }
    List<Diagnostic> found = new ArrayList<>();
    for (Entity.Field field : sink.fields()) {
      Column column = field.column();
      List<String> types = OF_A_RECORD.get(column.name());
      if (types == null) {
        found.add(
            Code.SINK.at(
                field.span(),
                "a record has no place for `" + column.name() + "`",
                "give only `value`, `key`, `headers` and `partition`, in lower case"));
      } else if (!types.contains(column.type().isText() ? "STRING" : column.type().bare().sql())) {
        found.add(
            Code.SINK.at(
                field.span(),
                "`"
                    + column.name()
                    + "` is "
                    + column.type().bare().sql()
                    + ", and a record needs "
                    + String.join(" or ", types),
                "CAST it, or use to_json"));
      }
    }
    return found;
  }

  private static List<Diagnostic> ofRows(Entity sink, Endpoint.Delta delta, Model model) {
    Lineage table =
        requireNonNull(model.lineages().byTable().get(Name.key(delta.table().toString())));
    List<Diagnostic> found = new ArrayList<>();
    for (Entity.Field field : sink.fields()) {
      Column given = field.column();
      Column wanted = table.columns().get(given.key());
      if (wanted == null) {
        found.add(
            Code.SINK.at(
                field.span(),
                "`" + delta.table() + "` has no column `" + given.name() + "`",
                Suggestions.didYouMean(
                    given.name(),
                    table.columns().keySet(),
                    "leave it out, or list it in the EXTERNAL table")));
      } else if (!given.type().bare().sql().equalsIgnoreCase(wanted.type().bare().sql())) {
        found.add(
            Code.SINK.at(
                field.span(),
                "`"
                    + given.name()
                    + "` is "
                    + given.type().bare().sql()
                    + " here, and "
                    + wanted.type().bare().sql()
                    + " in `"
                    + delta.table()
                    + "`",
                "CAST it"));
      } else if (!sink.isGeneral()
          && model.sensitivity().of(sink.lineage()).contains(given.key())
          && !model.sensitivity().of(table).contains(given.key())) {
        found.add(
            Code.LEAK.at(
                field.span(),
                "sensitive values reach `" + delta.table() + "`, which does not say so",
                "write SENSITIVE after its column `" + wanted.name() + "`"));
      }
    }
    Column.except(List.copyOf(table.columns().values()), sink.columns()).stream()
        .filter(column -> !column.nullable())
        .forEach(
            column ->
                found.add(
                    Code.SINK.at(
                        delta.span(),
                        "the query gives no column `"
                            + column.name()
                            + "`, which is NOT NULL in `"
                            + delta.table()
                            + "`",
                        "select it")));
    return found;
  }
}
