package dev.lakespec.program.types;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A column of a table or query, or a field of a struct. */
public record Column(
    String name,
    SqlType type,
    boolean nullable,
    @Nullable String comment,
    @Nullable Generation generation) {
  public static Column of(String name, SqlType type) {
    return new Column(name, type, true, null, null);
  }

  public static Optional<Column> find(List<Column> columns, String name) {
    return columns.stream().filter(column -> column.name.equalsIgnoreCase(name)).findFirst();
  }

  /** The columns by {@link #key}, in their order. */
  public static Map<String, Column> index(List<Column> columns) {
    Map<String, Column> index = new LinkedHashMap<>();
    columns.forEach(column -> index.putIfAbsent(column.key(), column));
    return index;
  }

  public static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }

  /** Each name as SQL spells it. */
  public static List<String> quotedNames(List<Column> columns) {
    return columns.stream().map(column -> Quote.name(column.name())).toList();
  }

  /** The columns in {@code columns} whose names do not occur in {@code others}. */
  public static List<Column> except(List<Column> columns, List<Column> others) {
    Set<String> keys = index(others).keySet();
    return columns.stream().filter(column -> !keys.contains(column.key())).toList();
  }

  /**
   * The SQL path of each {@code NOT NULL} struct field inside this column. Delta requires a value
   * in such a field even if the struct itself is NULL.
   */
  public List<String> requiredFields() {
    return !(type instanceof SqlType.StructOf struct)
        ? List.of()
        : struct.fields().stream()
            .flatMap(
                field ->
                    Stream.concat(
                        field.nullable ? Stream.empty() : Stream.of(Quote.name(field.name)),
                        field.requiredFields().stream()))
            .map(path -> Quote.name(name) + "." + path)
            .toList();
  }

  public Column asNullable() {
    return new Column(name, type, true, comment, generation);
  }

  public String key() {
    return Name.key(name);
  }

  /** Only the name and the {@linkplain SqlType#bare bare} type. */
  public Column bare() {
    return of(name, type.bare());
  }

  public Column withType(SqlType newType) {
    return new Column(name, newType, nullable, comment, generation);
  }

  public Column withComment(@Nullable String newComment) {
    return new Column(name, type, nullable, newComment, generation);
  }

  public Column withGeneration(@Nullable Generation newGeneration) {
    return new Column(name, type, nullable, comment, newGeneration);
  }

  /** The column's definition in DDL. */
  public String sql() {
    return Quote.name(name) + " " + type.sql() + optionsSql();
  }

  /** What follows the type in DDL, each part with a space before it. */
  public String optionsSql() {
    return (nullable ? "" : " NOT NULL")
        + (generation == null ? "" : " " + generation.sql())
        + (comment == null ? "" : " COMMENT " + Quote.string(comment));
  }
}
