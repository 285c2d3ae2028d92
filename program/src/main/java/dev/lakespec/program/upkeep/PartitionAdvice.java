package dev.lakespec.program.upkeep;

import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.TypeKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Advises on a table's partitioning, from the real sizes of its partitions. */
public final class PartitionAdvice {
  private static final long SMALL_BYTES = 256_000_000;

  private final Table table;

  /**
   * Coarser ways to partition the table, the finest first. The key describes a way for the advice,
   * and the value has the SQL expressions of its partition values.
   */
  private final Map<String, List<String>> coarser = new LinkedHashMap<>();

  public PartitionAdvice(Table table) {
    this.table = table;
    List<Column> columns =
        table.partitionedBy().stream()
            .map(name -> Column.find(table.columns(), name).orElseThrow())
            .toList();
    for (int count = columns.size(); count > 0; count--) {
      List<String> before = Column.quotedNames(columns.subList(0, count - 1));
      Column last = columns.get(count - 1);
      String name = Quote.name(last.name());
      List<String> units =
          last.type().kind().isTimestamp()
              ? List.of("day", "month", "year")
              : last.type().kind() == TypeKind.DATE ? List.of("month", "year") : List.of();
      for (String unit : units) {
        coarser.put(
            String.join(", ", Lists.plus(before, "a column with the " + unit + " of " + name)),
            Lists.plus(before, "date_trunc(" + Quote.string(unit) + ", " + name + ")"));
      }
      if (!before.isEmpty()) {
        coarser.put(String.join(", ", before) + " alone", before);
      }
    }
  }

  /**
   * The query whose single row {@link #advice} takes. The row has the number of partitions, the
   * number of small partitions, the median and total bytes, and then the number of partitions that
   * each coarser way would give.
   */
  public String sql() {
    String columns = Quote.names(table.partitionedBy());
    Map<String, String> subqueries = new LinkedHashMap<>();
    subqueries.put(
        "files",
        "SELECT DISTINCT "
            + columns
            + ", _metadata.file_path AS _path, _metadata.file_size AS _bytes\nFROM "
            + table.name().sql());
    subqueries.put(
        "folders",
        "SELECT " + columns + ", sum(_bytes) AS _bytes\nFROM files\nGROUP BY " + columns);
    return SqlFormat.with(subqueries)
        + SqlFormat.clause(
            "SELECT",
            Lists.concat(
                List.of(
                    "count(*)",
                    "count_if(_bytes < " + SMALL_BYTES + ")",
                    "CAST(median(_bytes) AS BIGINT)",
                    "sum(_bytes)"),
                coarser.values().stream()
                    .map(values -> "count(DISTINCT struct(" + String.join(", ", values) + "))")
                    .toList()))
        + "\nFROM folders";
  }

  /** The advice for the row that {@link #sql} returned. Empty unless most partitions are small. */
  public Optional<String> advice(List<Long> row) {
    long partitions = row.get(0);
    long small = row.get(1);
    if (2 * small <= partitions) {
      return Optional.empty();
    }
    List<String> ways = List.copyOf(coarser.keySet());
    String cluster =
        "replace PARTITIONED BY with `CLUSTER BY ("
            + Quote.names(table.partitionedBy().stream().limit(4).toList())
            + ")`";
    return Optional.of(
        String.format(Locale.ROOT, "%,d of its %s", small, Display.count(partitions, "partition"))
            + (small == 1 ? " is" : " are")
            + " under 256 MB, and the median is "
            + Display.bytes(row.get(2))
            + "; "
            + IntStream.range(0, ways.size())
                .filter(at -> row.get(3) / row.get(4 + at) >= SMALL_BYTES)
                .mapToObj(
                    at ->
                        "partition by "
                            + ways.get(at)
                            + ", for about "
                            + Display.bytes(row.get(3) / row.get(4 + at))
                            + " each, or "
                            + cluster)
                .findFirst()
                .orElse(cluster));
  }
}
