package dev.lakespec.compiler.internal.semantics.delta;

import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.TypeKind;
import dev.lakespec.program.types.Types;
import dev.lakespec.program.types.Widening;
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
  /** The columns that a change feed has in addition to the table's own. */
  public static final List<Column> CHANGE_FEED =
      List.of(
          Column.of("_change_type", Types.STRING),
          Column.of("_commit_version", Types.BIGINT),
          Column.of("_commit_timestamp", Types.TIMESTAMP));

  private static final Pattern NEEDS_MAPPING = Pattern.compile("[ ,;{}()\n\t=]");

  private static final Set<TypeKind> WITHOUT_STATISTICS =
      Set.of(TypeKind.BOOLEAN, TypeKind.BINARY, TypeKind.VARIANT);

  private DeltaColumns() {}

  /**
   * The first name, of the column or of a nested field, that Delta allows only with column mapping.
   */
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

  /** The first part of the type that Delta cannot store, which may be the type itself. */
  public static Optional<SqlType> unstorablePart(SqlType type) {
    return type.withAllParts().stream()
        .filter(
            part ->
                part.parts().isEmpty()
                    && !hasStatistics(part)
                    && !WITHOUT_STATISTICS.contains(part.kind()))
        .findFirst();
  }

  /** Whether Delta keeps minimum and maximum statistics for the type, which clustering needs. */
  public static boolean hasStatistics(SqlType type) {
    return type.kind().isNumber() || type.isText() || type.kind().isDateOrTimestamp();
  }

  /** The path and type of each column and nested field that is not a struct, in Delta's order. */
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
        .filter(type -> type.kind() == TypeKind.TIMESTAMP_NTZ || type.kind() == TypeKind.VARIANT)
        .map(SqlType::sql)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Whether Delta's type widening can make this change of type without rewriting any file. */
  public static boolean widensInPlace(SqlType from, SqlType to) {
    if (from.kind() != TypeKind.DECIMAL && to instanceof SqlType.Decimal decimal) {
      return Widening.isLossless(from, to)
          && decimal.precision() - decimal.scale() >= (from.equals(Types.BIGINT) ? 20 : 10);
    }
    return from.parts().isEmpty()
        && !from.isText()
        && !from.equals(Types.VOID)
        && to.kind() != TypeKind.FLOAT
        && !to.equals(Types.TIMESTAMP)
        && Widening.isLossless(from, to);
  }
}
