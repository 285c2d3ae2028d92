package dev.lakespec.runtime.internal.engine.spark.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakespec.program.source.Name;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.VariantType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.apache.spark.types.variant.Variant;
import org.apache.spark.unsafe.types.VariantVal;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Converts a {@link Stored} value to a listed type, if that type holds the value exactly. */
final class TypedValues {
  private static final Instant FIRST = Instant.EPOCH.plus(Long.MIN_VALUE, ChronoUnit.MICROS);
  private static final Instant LAST = Instant.EPOCH.plus(Long.MAX_VALUE, ChronoUnit.MICROS);

  /**
   * Is told about the parts of a value that do not fit. {@code path} is the column, or a path
   * inside the column.
   */
  interface Listener {
    void wrongType(String path, Object value, DataType type);

    void unlisted(String path, Object value);
  }

  private final TextValues texts;

  /**
   * Discards the errors that {@link #texts} reports, because the {@link Listener} is told instead.
   */
  private final Misfits ignoredMisfits;

  private final IdentityHashMap<StructType, Map<String, Integer>> positions =
      new IdentityHashMap<>();

  TypedValues(DataFile file) {
    FileShape plain = file.shape().plain();
    this.texts = new TextValues(plain);
    this.ignoredMisfits = new Misfits(new DataFile(plain, file.path()));
  }

  /** Converts a value. A part of it that does not fit is NULL in the result. */
  @Nullable Object convert(@Nullable Object value, DataType type, String path, Listener misfits) {
    if (value == null) {
      return null;
    }
    if (value instanceof Stored.Member member) {
      boolean byMember =
          type instanceof StructType struct && positionsIn(struct).containsKey(member.name());
      return convert(
          byMember
              ? new Stored.Struct(List.of(member.name()), List.of(member.value()))
              : member.value(),
          type,
          path,
          misfits);
    }
    Object converted;
    if (type instanceof StructType struct) {
      converted = struct(value, struct, path, misfits);
    } else if (type instanceof ArrayType array) {
      converted = array(value, array, path, misfits);
    } else if (type instanceof MapType map) {
      converted = map(value, map, path, misfits);
    } else if (value instanceof String text && text.isBlank() && isParsed(type)) {
      return null;
    } else {
      converted = simple(value, type);
    }
    if (converted == null) {
      misfits.wrongType(path, value, type);
    }
    return converted;
  }

  /** Whether text is read into this type as a CSV file's would be. */
  private static boolean isParsed(DataType type) {
    return !(type instanceof StringType
        || type instanceof BinaryType
        || type instanceof VariantType);
  }

  /**
   * Converts a value to a scalar type. This method and the conversions below return null if the
   * value does not fit.
   */
  private @Nullable Object simple(Object value, DataType type) {
    if (value instanceof Number number && type instanceof NumericType) {
      return ExactNumbers.convert(number, type);
    } else if (type instanceof StringType) {
      return string(value);
    } else if (type instanceof BinaryType) {
      return binary(value);
    } else if (type instanceof VariantType) {
      Variant variant = Variants.of(value);
      return variant == null ? null : new VariantVal(variant.getValue(), variant.getMetadata());
    } else if (value instanceof String text) {
      return texts.read(text, type, 0, "", ignoredMisfits);
    } else if (value instanceof Stored.Counted counted) {
      return simple(
          type.typeName().matches("integer|long") ? counted.count() : counted.time(), type);
    } else if (value instanceof Long || value instanceof Integer) {
      return interval(((Number) value).longValue(), type);
    } else if (value instanceof Boolean) {
      return type instanceof BooleanType ? value : null;
    }
    return time(value, type);
  }

  private static @Nullable Object string(Object value) {
    if (value instanceof byte[] bytes) {
      return Stored.text(bytes) instanceof String text ? text : null;
    }
    return value instanceof String
        ? value
        : value instanceof Number number ? ExactNumbers.text(number) : StoredJson.text(value);
  }

  private static @Nullable Object binary(Object value) {
    if (value instanceof UUID id) {
      return ByteBuffer.allocate(16)
          .putLong(id.getMostSignificantBits())
          .putLong(id.getLeastSignificantBits())
          .array();
    }
    return value instanceof String text
        ? text.getBytes(UTF_8)
        : value instanceof byte[] ? value : null;
  }

  /** Spark stores an interval as a bare number of months or microseconds. */
  private static @Nullable Object interval(long count, DataType type) {
    if (type instanceof YearMonthIntervalType && count == (int) count) {
      return Period.ofMonths((int) count);
    }
    return type instanceof DayTimeIntervalType ? Duration.of(count, ChronoUnit.MICROS) : null;
  }

  /** Converts a date or time. A time with no zone is read as UTC, and a date as its midnight. */
  private static @Nullable Object time(Object value, DataType type) {
    Instant instant;
    if (value instanceof LocalDate date) {
      if (type instanceof DateType) {
        return date;
      }
      instant = date.atStartOfDay().toInstant(ZoneOffset.UTC);
    } else if (value instanceof LocalDateTime local) {
      instant = local.toInstant(ZoneOffset.UTC);
    } else if (value instanceof Instant given) {
      instant = given;
    } else {
      return value instanceof LocalTime time
              && type.typeName().equals("time(6)")
              && time.toNanoOfDay() % 1000 == 0
          ? time
          : null;
    }
    if (!isTimestamp(instant)) {
      return null;
    } else if (type instanceof TimestampType) {
      return instant;
    }
    LocalDateTime local = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    if (type instanceof DateType && local.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      return local.toLocalDate();
    }
    return type instanceof TimestampNTZType ? local : null;
  }

  /** Whether Spark's 64 bits of microseconds hold the instant. */
  static boolean isTimestamp(Instant instant) {
    return instant.truncatedTo(ChronoUnit.MICROS).equals(instant)
        && !instant.isBefore(FIRST)
        && !instant.isAfter(LAST);
  }

  private @Nullable Object array(Object value, ArrayType type, String path, Listener misfits) {
    if (!(value instanceof List<?> items)) {
      return null;
    }
    @Nullable Object[] converted = new Object[items.size()];
    for (int at = 0; at < converted.length; at++) {
      converted[at] = convert(items.get(at), type.elementType(), path + "[" + at + "]", misfits);
    }
    return converted;
  }

  /**
   * Returns the entries of a struct or a map. Either converts to the other, since both are objects
   * in JSON.
   */
  private static Stored.@Nullable Entries entriesOf(Object value) {
    if (value instanceof Stored.Struct struct) {
      return new Stored.Entries(new ArrayList<>(struct.names()), struct.values());
    }
    return value instanceof Stored.Entries entries ? entries : null;
  }

  /** A listed field that the value lacks is NULL, as in JSON. */
  private @Nullable Object struct(Object value, StructType type, String path, Listener misfits) {
    Stored.Entries entries = entriesOf(value);
    if (entries == null) {
      return null;
    }
    Map<String, Integer> listed = positionsIn(type);
    @Nullable Object[] fields = new Object[type.size()];
    BitSet filled = new BitSet();
    for (int at = 0; at < entries.keys().size(); at++) {
      Object field = entries.values().get(at);
      if (field == null) {
        continue;
      }
      String name = keyAt(entries, at);
      Integer position = listed.get(Name.key(name));
      if (position == null) {
        misfits.unlisted(path + "." + name, field);
      } else if (filled.get(position)) {
        return null;
      } else {
        filled.set(position);
        fields[position] =
            convert(field, type.fields()[position].dataType(), path + "." + name, misfits);
      }
    }
    return RowFactory.create(fields);
  }

  private Map<String, Integer> positionsIn(StructType type) {
    return positions.computeIfAbsent(
        type,
        any ->
            IntStream.range(0, type.size())
                .boxed()
                .collect(
                    Collectors.toMap(
                        at -> Name.key(type.fields()[at].name()),
                        at -> at,
                        (first, later) -> first)));
  }

  /**
   * Converts a map. The whole map is rejected if a key does not fit, or if two keys are equal after
   * conversion.
   */
  private @Nullable Object map(Object value, MapType type, String path, Listener misfits) {
    Stored.Entries entries = entriesOf(value);
    if (entries == null) {
      return null;
    }
    Map<Object, @Nullable Object> converted = new LinkedHashMap<>();
    for (int at = 0; at < entries.keys().size(); at++) {
      Object key = exactly(entries.keys().get(at), type.keyType());
      if (key == null || converted.containsKey(key)) {
        return null;
      }
      converted.put(
          key,
          convert(
              entries.values().get(at),
              type.valueType(),
              path + "." + keyAt(entries, at),
              misfits));
    }
    return CollectionConverters.asScala(converted);
  }

  private static String keyAt(Stored.Entries entries, int at) {
    Object key = entries.keys().get(at);
    return key instanceof String text ? text : StoredJson.text(key);
  }

  /** The converted value if all of it fits, and otherwise null. */
  @Nullable Object exactly(@Nullable Object value, DataType type) {
    AnyMisfit misfit = new AnyMisfit();
    Object converted = convert(value, type, "", misfit);
    return misfit.found ? null : converted;
  }

  private static final class AnyMisfit implements Listener {
    private boolean found;

    @Override
    public void wrongType(String path, Object value, DataType type) {
      found = true;
    }

    @Override
    public void unlisted(String path, Object value) {
      found = true;
    }
  }
}
