package dev.lakespec.program.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Schema;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.catalog.View;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.sql.NormalSql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The statements with which a job creates a missing object, and the facts with which it verifies
 * that an existing object matches the spec.
 *
 * @param columns the name, the type and any {@code NOT NULL} of each column; empty for a schema, a
 *     function and an addition
 * @param marks the marks that say which lake owns the object and how it is loaded; for an addition,
 *     the one mark that it sets
 * @param checks the table's {@code CHECK} constraints. Their statements follow the {@code CREATE}
 *     statement in {@code sql}, in the same order
 * @param view a digest of a view's query
 */
@Unstable
public record Definition(
    Kind kind,
    ObjectName object,
    @Nullable ObjectName renamedFrom,
    List<String> columns,
    Map<String, String> marks,
    List<Check> checks,
    @Nullable String view,
    List<String> sql) {
  private static final List<String> COMPARED_MARKS =
      List.of(
          Marks.FORMAT,
          Marks.LAKE,
          Marks.LOAD,
          Marks.QUERY,
          Marks.STREAMS,
          Marks.MERGE,
          Marks.FLOWS,
          Marks.CHECKPOINT,
          Marks.PENDING,
          Marks.SEALED,
          Marks.FILLING,
          Marks.REBUILD);

  /** An addition puts masks, keys or the like on an existing table. */
  public enum Kind {
    SCHEMA,
    FUNCTION,
    TABLE,
    VIEW,
    ADDITION;

    /**
     * Whether the statement for this kind does nothing if the object exists. Such an object is not
     * compared with the spec.
     */
    public boolean isRepeatable() {
      return this == SCHEMA || this == FUNCTION;
    }
  }

  /** The property in which Delta keeps a {@code CHECK}, and a digest of its condition. */
  public record Check(String property, String digest) {}

  public static Definition of(Schema schema) {
    return new Definition(
        Kind.SCHEMA,
        schema.name(),
        null,
        List.of(),
        Map.of(),
        List.of(),
        null,
        List.of(Ddl.createSchema(schema)));
  }

  public static Definition of(Table table) {
    return new Definition(
        Kind.TABLE,
        table.name(),
        table.hints().renamedFrom(),
        table.columns().stream()
            .map(column -> column.bare().sql() + (column.nullable() ? "" : " NOT NULL"))
            .toList(),
        compared(table.properties()),
        table.checks().entrySet().stream()
            .map(
                check ->
                    new Check(
                        DeltaProperty.CONSTRAINT_PREFIX + check.getKey(),
                        digestOf(check.getValue())))
            .toList(),
        null,
        Ddl.createTable(table));
  }

  public static Definition of(View view) {
    return new Definition(
        Kind.VIEW,
        view.name(),
        null,
        view.columns().stream().map(column -> column.bare().sql()).toList(),
        compared(view.properties()),
        List.of(),
        digestOf(view.query()),
        List.of(Ddl.createView(view, false)));
  }

  public static Definition addition(ObjectName table, String mark, String value, List<String> sql) {
    return new Definition(
        Kind.ADDITION, table, null, List.of(), Map.of(mark, value), List.of(), null, sql);
  }

  /**
   * A digest of SQL that ignores formatting. It also ignores the paths of Delta folders, so that it
   * does not depend on where the project folder is.
   */
  public static String digestOf(String sql) {
    return Marks.digest(NormalSql.of(sql).replaceAll("delta \\. `[^`]*`", "delta"));
  }

  private static Map<String, String> compared(Map<String, String> properties) {
    return COMPARED_MARKS.stream()
        .filter(properties::containsKey)
        .collect(toMap(key -> key, key -> requireNonNull(properties.get(key))));
  }

  /**
   * The key of the alphabetically first mark or {@code CHECK} in which a live object's properties
   * differ from this definition. Empty if none differs.
   */
  public Optional<String> difference(Map<String, String> properties) {
    Map<String, String> wanted = new HashMap<>(marks);
    Map<String, String> found = new HashMap<>(properties);
    checks.forEach(check -> wanted.put(check.property(), check.digest()));
    found.replaceAll(
        (key, value) -> key.startsWith(DeltaProperty.CONSTRAINT_PREFIX) ? digestOf(value) : value);
    return Stream.concat(
            wanted.keySet().stream(),
            found.keySet().stream()
                .filter(
                    key ->
                        kind != Kind.ADDITION
                            && (COMPARED_MARKS.contains(key)
                                || key.startsWith(DeltaProperty.CONSTRAINT_PREFIX))))
        .filter(
            key ->
                !Objects.equals(wanted.get(key), found.get(key))
                    && !Marks.isRedacted(properties.get(key)))
        .sorted()
        .findFirst();
  }

  public static Definition function(ObjectName name, String sql) {
    return new Definition(
        Kind.FUNCTION, name, null, List.of(), Map.of(), List.of(), null, List.of(sql));
  }
}
