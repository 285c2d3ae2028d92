package dev.lakespec.program.catalog;

import dev.lakespec.program.types.Column;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The SQL comments that the spec has on a table, its columns and its checks. They are copied into
 * generated SQL, and ignored when tables are compared.
 *
 * @param sensitive the columns whose values no message may show, in lower case
 */
public record Remarks(
    List<String> table,
    Map<String, List<String>> columns,
    Map<String, List<String>> checks,
    Set<String> sensitive) {
  public static final Remarks NONE = new Remarks(List.of(), Map.of(), Map.of(), Set.of());

  public List<String> on(Column column) {
    return columns.getOrDefault(column.key(), List.of());
  }

  public List<String> onCheck(String name) {
    return checks.getOrDefault(name, List.of());
  }
}
