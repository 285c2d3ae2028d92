package dev.lakespec.program.types;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Decides whether every value of one type fits in another type. */
public final class Widening {
  /** The decimal digits that each integer type may need. */
  private static final Map<TypeKind, Integer> DIGITS =
      Map.of(TypeKind.TINYINT, 3, TypeKind.SMALLINT, 5, TypeKind.INT, 10, TypeKind.BIGINT, 19);

  /**
   * The number of decimal digits up to which each floating-point type represents every integer
   * exactly.
   */
  private static final Map<TypeKind, Integer> EXACT_DIGITS =
      Map.of(TypeKind.FLOAT, 7, TypeKind.DOUBLE, 15);

  private Widening() {}

  /**
   * Whether a conversion between these types keeps every value. Text counts as fitting any {@code
   * CHAR} or {@code VARCHAR}, because Delta rejects a value that is too long and does not truncate
   * it.
   */
  public static boolean isLossless(SqlType from, SqlType to) {
    if (from.equals(Types.VOID) || (from.isText() && to.isText())) {
      return true;
    }

    if (from instanceof SqlType.Decimal narrow) {
      return to instanceof SqlType.Decimal wide
          && wide.scale() >= narrow.scale()
          && wide.precision() - wide.scale() >= narrow.precision() - narrow.scale();
    }
    if (from.parts().isEmpty()) {
      return from.equals(to) || widensScalar(from.kind(), to);
    }
    if (from.kind() != to.kind() || !fieldKeys(from).equals(fieldKeys(to))) {
      return false;
    }
    List<SqlType> narrow = from.parts();
    List<SqlType> wide = to.parts();
    return IntStream.range(0, narrow.size())
        .allMatch(at -> isLossless(narrow.get(at), wide.get(at)));
  }

  private static boolean widensScalar(TypeKind from, SqlType to) {
    Integer digits = DIGITS.get(from);
    if (digits != null) {
      int room =
          to instanceof SqlType.Decimal decimal
              ? decimal.precision() - decimal.scale()
              : DIGITS.getOrDefault(to.kind(), EXACT_DIGITS.getOrDefault(to.kind(), 0));
      return room >= digits;
    }
    return (from == TypeKind.FLOAT && to.kind() == TypeKind.DOUBLE)
        || (from == TypeKind.DATE && to.kind().isTimestamp());
  }

  private static List<String> fieldKeys(SqlType type) {
    return type instanceof SqlType.StructOf struct
        ? struct.fields().stream().map(Column::key).toList()
        : List.of();
  }
}
