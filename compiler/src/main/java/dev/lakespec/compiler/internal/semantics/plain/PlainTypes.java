package dev.lakespec.compiler.internal.semantics.plain;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.TypeKind;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes the usual spellings of types, so that a table's columns need not wait for Catalyst to
 * start.
 */
public final class PlainTypes {
  private static final Pattern SIZED =
      Pattern.compile("(decimal|varchar|char) ?\\( ?([1-9]\\d{0,5}) ?(?:, ?(\\d\\d?) ?)?\\)");

  private PlainTypes() {}

  public static Optional<SqlType> parse(String text) {
    String key = Name.key(text);
    Matcher sized = key.endsWith(")") ? SIZED.matcher(key) : null;
    if (sized == null || !sized.matches()) {
      return Optional.ofNullable(TypeTable.typeNamed(key));
    }
    int size = Integer.parseInt(sized.group(2));
    if (sized.group(1).equals("decimal")) {
      return Optional.ofNullable(
          decimal(size, sized.group(3) == null ? 0 : Integer.parseInt(sized.group(3))));
    }
    return sized.group(3) != null
        ? Optional.empty()
        : Optional.of(
            new SqlType.BoundedText(
                sized.group(1).equals("char") ? TypeKind.CHAR : TypeKind.VARCHAR, size));
  }

  static @Nullable SqlType decimal(int precision, int scale) {
    return precision >= 1 && precision <= 38 && scale <= precision
        ? new SqlType.Decimal(precision, scale)
        : null;
  }
}
