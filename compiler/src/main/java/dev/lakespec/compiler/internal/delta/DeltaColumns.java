package dev.lakespec.compiler.internal.delta;

import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.SqlType;
import dev.lakespec.compiler.internal.schema.Types;
import dev.lakespec.compiler.internal.schema.Widening;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Delta's rules for columns. */
public final class DeltaColumns {
  /** What a change feed gives beside a table's own columns. */
  public static final List<Column> CHANGE_FEED =
      List.of(
          Column.of("_change_type", Types.STRING),
          Column.of("_commit_version", Types.BIGINT),
          Column.of("_commit_timestamp", Types.TIMESTAMP));

  private static final Pattern NEEDS_MAPPING = Pattern.compile("[ ,;{}()\n\t=]");
  private static final Set<String> ORDERED =
      Set.of(
          "TINYINT",
          "SMALLINT",
          "INT",
          "BIGINT",
          "FLOAT",
          "DOUBLE",
          "DATE",
          "TIMESTAMP",
          "TIMESTAMP_NTZ");
  private static final Set<String> UNORDERED = Set.of("BOOLEAN", "BINARY", "VARIANT");

  private DeltaColumns() {}

  /** The first name in a column, its own or a field's, that only column mapping allows. */
  public static Optional<String> nameNeedingMapping(Column column) {
    Stream<String> fields =
        column.type().withAllParts().stream()
            .flatMap(
                type ->
                    type instanceof SqlType.StructOf struct
                        ? Column.names(struct.fields()).stream()
                        : Stream.empty());
    return Stream.concat(Stream.of(column.name()), fields)
        .filter(name -> NEEDS_MAPPING.matcher(name).find())
        .findFirst();
  }

  /** The first type inside this one that Delta cannot keep values of. */
  public static Optional<SqlType> unstorablePart(SqlType type) {
    return type.withAllParts().stream()
        .filter(
            part ->
                part instanceof SqlType.Simple
                    ? !hasStatistics(part) && !UNORDERED.contains(part.sql())
                    : part instanceof SqlType.StructOf struct && struct.fields().isEmpty())
        .findFirst();
  }

  /** Whether Delta keeps the least and greatest value, as clustering needs. */
  public static boolean hasStatistics(SqlType type) {
    return type instanceof SqlType.Decimal
        || type.isText()
        || (type instanceof SqlType.Simple && ORDERED.contains(type.sql()));
  }

  /** The paths of the columns and struct fields that hold values, in Delta's order. */
  public static Map<List<String>, SqlType> leaves(List<Column> columns) {
    Map<List<String>, SqlType> leaves = new LinkedHashMap<>();
    for (Column column : columns) {
      if (column.type() instanceof SqlType.StructOf struct) {
        leaves(struct.fields())
            .forEach(
                (path, type) ->
                    leaves.put(
                        Stream.concat(Stream.of(column.key()), path.stream()).toList(), type));
      } else {
        leaves.put(List.of(column.key()), column.type());
      }
    }
    return leaves;
  }

  /** Those types in the columns that old Delta readers do not know. */
  public static Set<String> typesNeedingNewerReader(List<Column> columns) {
    return columns.stream()
        .flatMap(column -> column.type().withAllParts().stream())
        .filter(SqlType.Simple.class::isInstance)
        .map(SqlType::sql)
        .filter(Set.of("TIMESTAMP_NTZ", "VARIANT")::contains)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Whether Delta's type widening covers a change, with no file rewritten. */
  public static boolean widensInPlace(SqlType from, SqlType to) {
    if (from instanceof SqlType.Simple && to instanceof SqlType.Decimal decimal) {
      return Widening.isLossless(from, to)
          && decimal.precision() - decimal.scale() >= (from.equals(Types.BIGINT) ? 20 : 10);
    }
    return from.parts().isEmpty()
        && !from.isText()
        && !from.equals(Types.VOID)
        && !to.sql().equals("FLOAT")
        && !to.equals(Types.TIMESTAMP)
        && Widening.isLossless(from, to);
  }
}
