package dev.lakespec.runtime.internal.engine.spark.files;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Decodes the primitive columns of one Parquet file, according to their logical types. */
final class ParquetLeaves {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  private final Rebasing datetimes;
  private final Rebasing int96;
  private final boolean isFromSpark;

  ParquetLeaves(DataFile file, Map<String, String> metadata) {
    this.datetimes = Rebasing.ofDatetimes(file, metadata::get);
    this.int96 = Rebasing.ofInt96(file, metadata::get);
    this.isFromSpark = metadata.containsKey(Rebasing.SPARK_VERSION);
  }

  /**
   * {@code decode} takes a boxed primitive or a {@code byte[]}, and gives a {@link Stored} value.
   */
  record Leaf(StoredType type, UnaryOperator<Object> decode) {
    PrimitiveConverter converter(Consumer<Object> parent) {
      return new PrimitiveConverter() {
        @Override
        public void addBoolean(boolean value) {
          parent.accept(value);
        }

        @Override
        public void addInt(int value) {
          parent.accept(decode.apply(value));
        }

        @Override
        public void addLong(long value) {
          parent.accept(decode.apply(value));
        }

        @Override
        public void addFloat(float value) {
          parent.accept(value);
        }

        @Override
        public void addDouble(double value) {
          parent.accept(value);
        }

        @Override
        public void addBinary(Binary value) {
          parent.accept(decode.apply(value.getBytes()));
        }
      };
    }
  }

  Leaf of(PrimitiveType type) {
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    if (meaning instanceof IntLogicalTypeAnnotation integer) {
      return integer.isSigned() ? signed(integer.getBitWidth()) : unsigned(integer.getBitWidth());
    } else if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
      return new Leaf(
          StoredType.decimal(decimal.getPrecision(), decimal.getScale()),
          unscaled ->
              unscaled instanceof byte[] bytes
                  ? new BigDecimal(new BigInteger(bytes), decimal.getScale())
                  : BigDecimal.valueOf(((Number) unscaled).longValue(), decimal.getScale()));
    } else if (meaning instanceof DateLogicalTypeAnnotation) {
      return ofNumber(dated(StoredType.of(DataTypes.DateType), datetimes), datetimes::date);
    } else if (meaning instanceof TimestampLogicalTypeAnnotation timestamp) {
      TimeScale scale = TimeScale.valueOf(timestamp.getUnit().name());
      boolean isInstant = timestamp.isAdjustedToUTC();
      return ofNumber(
          dated(scale.timestampType(isInstant), datetimes),
          count -> scale.timestamp(count, isInstant, datetimes));
    } else if (meaning instanceof TimeLogicalTypeAnnotation time) {
      TimeScale scale = TimeScale.valueOf(time.getUnit().name());
      return ofNumber(scale.timeType(), scale::time);
    } else if (meaning instanceof StringLogicalTypeAnnotation
        || meaning instanceof EnumLogicalTypeAnnotation
        || meaning instanceof JsonLogicalTypeAnnotation) {
      return new Leaf(StoredType.of(DataTypes.StringType), bytes -> Stored.text((byte[]) bytes));
    } else if (meaning instanceof UUIDLogicalTypeAnnotation) {
      return ofBytes(
          StoredType.foreign("UUID", DataTypes.StringType),
          bytes -> new UUID(bytes.getLong(), bytes.getLong()));
    } else if (meaning instanceof Float16LogicalTypeAnnotation) {
      return ofBytes(
          StoredType.foreign("FLOAT16", DataTypes.FloatType),
          bytes -> halfPrecision(bytes.order(ByteOrder.LITTLE_ENDIAN).getShort()));
    }
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> asItIs(DataTypes.BooleanType);
      case INT32 -> signed(32);
      case INT64 -> signed(64);
      case FLOAT -> asItIs(DataTypes.FloatType);
      case DOUBLE -> asItIs(DataTypes.DoubleType);
      case BINARY, FIXED_LEN_BYTE_ARRAY -> asItIs(DataTypes.BinaryType);
      // INT96 counts nanoseconds, but Spark writes only whole microseconds.
      case INT96 ->
          ofBytes(
              dated(
                  new StoredType("TIMESTAMP (INT96)", DataTypes.TimestampType, isFromSpark), int96),
              this::int96);
    };
  }

  /**
   * Keeps a date or timestamp that may need rebasing away from Spark's own reader, which would
   * reject an old date with its own message, or rebase it by other rules.
   */
  private static StoredType dated(StoredType type, Rebasing calendar) {
    return calendar.mode() == Rebasing.Mode.CORRECTED
        ? type
        : StoredType.foreign(type.name(), type.closest());
  }

  private static Leaf signed(int bits) {
    return asItIs(
        switch (bits) {
          case 8 -> DataTypes.ByteType;
          case 16 -> DataTypes.ShortType;
          case 32 -> DataTypes.IntegerType;
          default -> DataTypes.LongType;
        });
  }

  private static Leaf unsigned(int bits) {
    String name = "UINT" + bits + " (unsigned)";
    return bits == 64
        ? ofNumber(
            StoredType.foreign(name, DataTypes.createDecimalType(20, 0)),
            value -> value >= 0 ? value : new BigDecimal(Long.toUnsignedString(value)))
        : ofNumber(
            StoredType.foreign(name, signed(2 * bits).type().closest()),
            value -> value & ((1L << bits) - 1));
  }

  private Instant int96(ByteBuffer bytes) {
    long nanos = bytes.order(ByteOrder.LITTLE_ENDIAN).getLong();
    return int96.instant(
        Instant.EPOCH.plus(bytes.getInt() - JULIAN_DAY_OF_1970, ChronoUnit.DAYS).plusNanos(nanos));
  }

  /** Converts an IEEE 754 binary16 number, for which Java 17 has no method. */
  private static float halfPrecision(short bits) {
    int exponent = (bits >> 10) & 0x1F;
    int fraction = bits & 0x3FF;
    float magnitude =
        switch (exponent) {
          case 0 -> Math.scalb((float) fraction, -24);
          case 0x1F -> fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
          default -> Math.scalb((float) (0x400 + fraction), exponent - 25);
        };
    return bits < 0 ? -magnitude : magnitude;
  }

  private static Leaf asItIs(DataType type) {
    return new Leaf(StoredType.of(type), UnaryOperator.identity());
  }

  private static Leaf ofNumber(StoredType type, LongFunction<Object> decode) {
    return new Leaf(type, number -> decode.apply(((Number) number).longValue()));
  }

  private static Leaf ofBytes(StoredType type, Function<ByteBuffer, Object> decode) {
    return new Leaf(type, bytes -> decode.apply(ByteBuffer.wrap((byte[]) bytes)));
  }
}
