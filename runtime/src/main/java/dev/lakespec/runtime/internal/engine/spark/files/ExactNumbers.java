package dev.lakespec.runtime.internal.engine.spark.files;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.jspecify.annotations.Nullable;

/**
 * Converts a number to another type if nothing is lost. A floating-point fraction is treated as the
 * shortest decimal that identifies it, so 19.99 converts between DOUBLE and DECIMAL in both
 * directions.
 */
final class ExactNumbers {
  private ExactNumbers() {}

  /** Returns the converted number, or null if the type cannot hold it exactly. */
  static @Nullable Object convert(Number number, DataType type) {
    boolean isFloating = number instanceof Double || number instanceof Float;
    if (type instanceof DoubleType) {
      Double converted = number.doubleValue();
      return isFloating || areEqual(converted, number) ? converted : null;
    } else if (type instanceof FloatType) {
      Float converted = number.floatValue();
      return (isFloating
              ? Double.compare(converted, number.doubleValue()) == 0
              : areEqual(converted, number))
          ? converted
          : null;
    } else if (!isFloating && !(number instanceof BigDecimal) && !(type instanceof DecimalType)) {
      return integer(number.longValue(), type);
    }
    BigDecimal value = decimalOf(number);
    if (value == null) {
      return null;
    } else if (type instanceof DecimalType decimal) {
      BigDecimal plain = value.stripTrailingZeros();
      return holds(decimal, plain) ? plain : null;
    }
    long whole = value.longValue();
    return BigDecimal.valueOf(whole).compareTo(value) == 0 ? integer(whole, type) : null;
  }

  /** Whether the type holds the value exactly. {@code value} must have no trailing zeros. */
  static boolean holds(DecimalType type, BigDecimal value) {
    return value.signum() == 0
        || (value.scale() <= type.scale()
            && (long) value.precision() - value.scale() <= type.precision() - type.scale());
  }

  /** Formats a number, with the same digits on every version of Java. */
  static String text(Number number) {
    if (number instanceof Double value) {
      return NumberOutput.toString(value.doubleValue(), true);
    } else if (number instanceof Float value) {
      return NumberOutput.toString(value.floatValue(), true);
    }
    return number instanceof BigDecimal value ? value.toPlainString() : number.toString();
  }

  private static @Nullable Object integer(long value, DataType type) {
    if (type instanceof LongType) {
      return value;
    } else if (type instanceof IntegerType && value == (int) value) {
      return (int) value;
    } else if (type instanceof ShortType && value == (short) value) {
      return (short) value;
    } else if (type instanceof ByteType && value == (byte) value) {
      return (byte) value;
    }
    return null;
  }

  private static boolean areEqual(Number floating, Number exact) {
    BigDecimal converted = decimalOf(floating);
    BigDecimal original = decimalOf(exact);
    return converted != null
        && original != null
        && (converted.compareTo(original) == 0
            || new BigDecimal(floating.doubleValue()).compareTo(original) == 0);
  }

  /** Null for NaN and the infinities. */
  private static @Nullable BigDecimal decimalOf(Number number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    } else if (number instanceof Long || number instanceof Integer) {
      return BigDecimal.valueOf(number.longValue());
    }
    double value = number.doubleValue();
    if (!Double.isFinite(value)) {
      return null;
    }
    return value == Math.rint(value) ? new BigDecimal(value) : new BigDecimal(text(number));
  }
}
