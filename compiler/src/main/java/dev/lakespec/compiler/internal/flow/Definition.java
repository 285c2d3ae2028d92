package dev.lakespec.compiler.internal.flow;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.Schema;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.catalog.View;
import dev.lakespec.compiler.internal.ddl.Ddl;
import dev.lakespec.compiler.internal.delta.DeltaProperty;
import dev.lakespec.compiler.internal.schema.Column;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a job makes an object that is missing, and knows that one which exists is as the spec says.
 *
 * @param unlessMarked if set, the statements add to an existing table, and have run if it has this
 *     mark
 * @param columns each with its type; empty for a schema
 * @param marks those that say whose it is and how it is loaded
 * @param checks their names
 */
public record Definition(
    ObjectName object,
    @Nullable ObjectName renamedFrom,
    @Nullable String unlessMarked,
    List<String> columns,
    Map<String, String> marks,
    List<String> checks,
    List<String> sql) {
  private static final List<String> COMPARED =
      List.of(
          Marks.FORMAT,
          Marks.LAKE,
          Marks.LOAD,
          Marks.QUERY,
          Marks.STREAMS,
          Marks.MERGE,
          Marks.CHECKPOINT,
          Marks.PENDING,
          Marks.FILLING);

  public static Definition of(Schema schema) {
    return new Definition(
        schema.name(),
        null,
        null,
        List.of(),
        Map.of(),
        List.of(),
        List.of(Ddl.createSchema(schema)));
  }

  public static Definition of(Table table) {
    return new Definition(
        table.name(),
        table.hints().renamedFrom(),
        null,
        typed(table.columns()),
        compared(table.properties()),
        List.copyOf(table.checks().keySet()),
        Ddl.createTable(table));
  }

  public static Definition of(View view) {
    return new Definition(
        view.name(),
        null,
        null,
        typed(view.columns()),
        compared(view.properties()),
        List.of(),
        List.of(Ddl.createView(view, false)));
  }

  /** Statements for an existing table, of which the last sets the mark. */
  public static Definition addition(ObjectName table, String mark, List<String> sql) {
    return new Definition(table, null, mark, List.of(), Map.of(), List.of(), sql);
  }

  private static List<String> typed(List<Column> columns) {
    return columns.stream().map(column -> column.bare().sql()).toList();
  }

  private static Map<String, String> compared(Map<String, String> properties) {
    return COMPARED.stream()
        .filter(properties::containsKey)
        .collect(toMap(key -> key, key -> requireNonNull(properties.get(key))));
  }

  /** The first of a live object's properties that is not as the spec says. */
  public Optional<String> difference(Map<String, String> properties) {
    return Stream.concat(
            // Spark hides a value that holds a word such as `token`.
            COMPARED.stream()
                .filter(
                    key ->
                        !Objects.equals(marks.get(key), properties.get(key))
                            && !String.valueOf(properties.get(key)).endsWith("(redacted)")),
            checks.stream()
                .map(name -> DeltaProperty.CONSTRAINT_PREFIX + name)
                .filter(key -> !properties.containsKey(key)))
        .findFirst();
  }
}
