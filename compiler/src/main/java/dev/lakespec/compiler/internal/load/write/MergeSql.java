package dev.lakespec.compiler.internal.load.write;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.types.Column;
import java.util.List;
import java.util.stream.IntStream;

/** The parts that the {@code MERGE} statements of all strategies share. */
final class MergeSql {
  private MergeSql() {}

  static String update(List<Column> columns) {
    return "UPDATE SET\n"
        + SqlFormat.indent(
            Column.quotedNames(columns).stream()
                .map(name -> "target." + name + " = source." + name)
                .collect(joining(",\n")));
  }

  static String insert(List<Column> columns) {
    List<String> names = Column.quotedNames(columns);
    return "INSERT\n"
        + SqlFormat.indent(
            parenthesized("", names)
                + "\n"
                + parenthesized("VALUES ", names.stream().map(name -> "source." + name).toList()));
  }

  /**
   * The values to compare in order to detect a change: one for each column, or a single struct if
   * there are very many columns.
   */
  static List<String> compared(String qualifier, List<Column> columns) {
    List<String> values = comparable(qualifier, columns);
    return values.size() > SqlFormat.LONGEST_CHAIN
        ? List.of("struct" + SqlFormat.block(values))
        : values;
  }

  /** Spark cannot compare a map or a variant, but it can compare their text. */
  static List<String> comparable(String qualifier, List<Column> columns) {
    return columns.stream()
        .map(
            column -> {
              String value = qualifier + Quote.name(column.name());
              return column.type().isOrderable()
                  ? value
                  : "to_json(" + value + ", map('timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS'))";
            })
        .toList();
  }

  static String listed(List<Column> columns) {
    return Quote.names(Column.names(columns));
  }

  private static String parenthesized(String head, List<String> items) {
    return SqlFormat.list(head, List.of(SqlFormat.fill(items)));
  }

  /**
   * Whether the query gives every column of the table and Delta fills in none, so that {@code *}
   * can stand for them all.
   */
  static boolean writesAllColumns(Entity entity) {
    return entity.written().size() == entity.columns().size()
        && entity.columns().stream().allMatch(column -> column.generation() == null);
  }

  /** The condition that some column differs between two rows. */
  static String differ(String one, String other, List<Column> columns) {
    List<String> stored = compared(one + ".", columns);
    List<String> wanted = compared(other + ".", columns);
    return columns.isEmpty()
        ? "false"
        : SqlFormat.block(
            List.of(
                IntStream.range(0, stored.size())
                    .mapToObj(at -> stored.get(at) + " IS DISTINCT FROM " + wanted.get(at))
                    .collect(joining("\nOR "))));
  }
}
