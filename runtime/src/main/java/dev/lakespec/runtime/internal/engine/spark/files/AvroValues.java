package dev.lakespec.runtime.internal.engine.spark.files;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Turns the records that Avro reads by one schema into {@link Stored} values. */
final class AvroValues {
  private final GenericData data = readingModel();

  private final Rebasing calendar;

  /**
   * The decoders of record types, by full name. They are looked up because a record may contain
   * itself.
   */
  private final Map<String, Decoder> records = new HashMap<>();

  private final List<StoredType.Field> columns;
  private final Decoder rows;

  /** {@code decode} turns what Avro gives into a {@link Stored} value. */
  private record Decoder(StoredType type, UnaryOperator<Object> decode) {
    @Nullable Object apply(@Nullable Object value) {
      return value == null ? null : decode.apply(value);
    }
  }

  AvroValues(Schema record, Rebasing calendar) {
    this.calendar = calendar;
    this.rows = decoderOf(record);
    this.columns =
        record.getFields().stream()
            .map(field -> new StoredType.Field(field.name(), decoderOf(field.schema()).type()))
            .toList();
  }

  /**
   * Avro's fast reader is off, because it would instantiate the Java classes that a schema names.
   */
  static GenericData readingModel() {
    return new GenericData().setFastReaderEnabled(false);
  }

  List<StoredType.Field> columns() {
    return columns;
  }

  Stored.Struct rowOf(Object record) {
    return (Stored.Struct) rows.decode().apply(record);
  }

  private Decoder decoderOf(Schema schema) {
    Decoder logical = schema.getLogicalType() == null ? null : logical(schema);
    if (logical != null) {
      return logical;
    }
    return switch (schema.getType()) {
      case BOOLEAN -> asItIs(DataTypes.BooleanType);
      case INT -> asItIs(DataTypes.IntegerType);
      case LONG -> asItIs(DataTypes.LongType);
      case FLOAT -> asItIs(DataTypes.FloatType);
      case DOUBLE -> asItIs(DataTypes.DoubleType);
      case STRING, ENUM, NULL -> new Decoder(StoredType.of(DataTypes.StringType), AvroValues::text);
      case BYTES, FIXED -> new Decoder(StoredType.of(DataTypes.BinaryType), AvroValues::bytes);
      case RECORD -> record(schema);
      case UNION -> union(schema);
      case ARRAY -> {
        Decoder element = decoderOf(schema.getElementType());
        yield new Decoder(
            StoredType.array(element.type()), items -> each((Collection<?>) items, element));
      }
      case MAP -> {
        Decoder key = decoderOf(Schema.create(Schema.Type.STRING));
        Decoder value = decoderOf(schema.getValueType());
        yield new Decoder(
            StoredType.map(key.type(), value.type()),
            map ->
                new Stored.Entries(
                    each(((Map<?, ?>) map).keySet(), key),
                    each(((Map<?, ?>) map).values(), value)));
      }
    };
  }

  /**
   * Returns the decoder for a logical type, or null if the value is read as its underlying type.
   */
  private @Nullable Decoder logical(Schema schema) {
    LogicalType meaning = schema.getLogicalType();
    String name = meaning.getName();
    if (meaning instanceof LogicalTypes.Decimal decimal) {
      return new Decoder(
          StoredType.decimal(decimal.getPrecision(), decimal.getScale()),
          value -> new BigDecimal(new BigInteger(bytes(value)), decimal.getScale()));
    } else if (name.equals("date")) {
      return new Decoder(StoredType.of(DataTypes.DateType), days -> calendar.date((Integer) days));
    } else if (name.equals("uuid") && schema.getType() == Schema.Type.FIXED) {
      return new Decoder(
          StoredType.foreign("UUID", DataTypes.StringType),
          value -> {
            ByteBuffer halves = ByteBuffer.wrap(bytes(value));
            return new UUID(halves.getLong(), halves.getLong());
          });
    } else if (!name.matches("(time|(local-)?timestamp)-(millis|micros|nanos)")) {
      return null;
    }
    TimeScale scale = TimeScale.valueOf(name.replaceFirst(".*-", "").toUpperCase(Locale.ROOT));
    boolean isInstant = name.startsWith("timestamp");
    return name.startsWith("time-")
        ? new Decoder(scale.timeType(), count -> scale.time(((Number) count).longValue()))
        : new Decoder(
            scale.timestampType(isInstant),
            count -> scale.timestamp((Long) count, isInstant, calendar));
  }

  private Decoder record(Schema schema) {
    String name = schema.getFullName();
    Decoder known = records.get(name);
    if (known != null) {
      return known;
    }
    // SQL has no recursive types, so a record that is nested in itself is typed as JSON text.
    records.put(
        name,
        new Decoder(
            StoredType.foreign(schema.getName(), DataTypes.StringType),
            value -> requireNonNull(records.get(name)).decode().apply(value)));
    List<String> names = schema.getFields().stream().map(Schema.Field::name).toList();
    List<Decoder> parts = new ArrayList<>();
    List<StoredType.Field> fields = new ArrayList<>();
    for (Schema.Field field : schema.getFields()) {
      Decoder part = decoderOf(field.schema());
      parts.add(part);
      fields.add(new StoredType.Field(field.name(), part.type()));
    }
    Decoder whole =
        new Decoder(
            StoredType.struct(fields),
            value -> {
              @Nullable Object[] values = new Object[parts.size()];
              for (int at = 0; at < values.length; at++) {
                values[at] = parts.get(at).apply(((IndexedRecord) value).get(at));
              }
              return new Stored.Struct(names, values);
            });
    records.put(name, whole);
    return whole;
  }

  private Decoder union(Schema schema) {
    List<Schema> members =
        schema.getTypes().stream().filter(type -> type.getType() != Schema.Type.NULL).toList();
    if (members.size() <= 1) {
      return decoderOf(members.isEmpty() ? Schema.create(Schema.Type.NULL) : members.get(0));
    }
    Schema withoutNull = Schema.createUnion(members);
    List<Decoder> decoders = members.stream().map(this::decoderOf).toList();
    return new Decoder(
        StoredType.union(decoders.stream().map(Decoder::type).toList()),
        value -> {
          int number = data.resolveUnion(withoutNull, value);
          return new Stored.Member(number, decoders.get(number).decode().apply(value));
        });
  }

  private static List<@Nullable Object> each(Collection<?> values, Decoder decoder) {
    List<@Nullable Object> decoded = new ArrayList<>(values.size());
    values.forEach(value -> decoded.add(decoder.apply(value)));
    return decoded;
  }

  private static Decoder asItIs(DataType type) {
    return new Decoder(StoredType.of(type), UnaryOperator.identity());
  }

  private static Object text(Object value) {
    return value instanceof Utf8 text
        ? Stored.text(Arrays.copyOf(text.getBytes(), text.getByteLength()))
        : value.toString();
  }

  private static byte[] bytes(Object value) {
    if (value instanceof GenericFixed fixed) {
      return fixed.bytes();
    }
    ByteBuffer buffer = (ByteBuffer) value;
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    return bytes;
  }
}
