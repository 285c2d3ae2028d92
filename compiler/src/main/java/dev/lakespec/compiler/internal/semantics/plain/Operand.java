package dev.lakespec.compiler.internal.semantics.plain;

import dev.lakespec.program.types.TypeKind;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link TypeTable} needs to know of an argument: its type, and whether it is a literal.
 * Spark reads the values of some literals while it analyzes a query.
 */
public enum Operand {
  BOOLEAN('B', TypeKind.BOOLEAN),
  TINYINT('Y', TypeKind.TINYINT),
  SMALLINT('H', TypeKind.SMALLINT),
  INT('I', TypeKind.INT),
  BIGINT('L', TypeKind.BIGINT),
  FLOAT('F', TypeKind.FLOAT),
  DOUBLE('X', TypeKind.DOUBLE),
  DECIMAL('M', TypeKind.DECIMAL),
  STRING('S', TypeKind.STRING),
  BINARY('R', TypeKind.BINARY),
  DATE('D', TypeKind.DATE),
  TIMESTAMP('T', TypeKind.TIMESTAMP),
  TIMESTAMP_NTZ('Z', TypeKind.TIMESTAMP_NTZ),
  BOOLEAN_LITERAL('b', TypeKind.BOOLEAN),
  INT_LITERAL('i', TypeKind.INT),
  DECIMAL_LITERAL('m', TypeKind.DECIMAL),
  STRING_LITERAL('s', TypeKind.STRING),
  DATE_LITERAL('d', TypeKind.DATE),
  NULL('n', TypeKind.VOID);

  private static final Map<TypeKind, Operand> COMPUTED = new EnumMap<>(TypeKind.class);
  private static final Map<TypeKind, Operand> LITERALS = new EnumMap<>(TypeKind.class);

  static {
    for (Operand operand : values()) {
      (operand.isLiteral() ? LITERALS : COMPUTED).put(operand.kind, operand);
    }
  }

  private final char letter;
  private final TypeKind kind;

  Operand(char letter, TypeKind kind) {
    this.letter = letter;
    this.kind = kind;
  }

  /** The letter that stands for it in the table's signatures. */
  public char letter() {
    return letter;
  }

  public TypeKind kind() {
    return kind;
  }

  public boolean isLiteral() {
    return Character.isLowerCase(letter);
  }

  /** A column or an expression of this type, or null if the table knows nothing of the type. */
  static @Nullable Operand computed(TypeKind kind) {
    return COMPUTED.get(kind);
  }

  /** A literal of the same type, or this operand if the plain subset has no such literal. */
  Operand asLiteral() {
    return LITERALS.getOrDefault(kind, this);
  }
}
