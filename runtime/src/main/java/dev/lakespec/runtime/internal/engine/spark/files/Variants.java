package dev.lakespec.runtime.internal.engine.spark.files;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.spark.SparkRuntimeException;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.types.variant.Variant;
import org.apache.spark.types.variant.VariantBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Converts a {@link Stored} value to a VARIANT. Parquet stores a variant as a struct of {@code
 * metadata} and {@code value}, and may move parts of it into a {@code typed_value} ("shredding").
 */
final class Variants {
  private static final Set<String> FIELDS = Set.of("metadata", "value", "typed_value");

  private final VariantBuilder builder = new VariantBuilder(false);
  private boolean isExact = true;

  private Variants() {}

  static boolean areVariantFields(List<String> names) {
    return names.size() > 1 && names.contains("metadata") && FIELDS.containsAll(names);
  }

  /** Whether this struct is how Parquet stores a variant. */
  static boolean isVariant(Stored.Struct struct) {
    return areVariantFields(struct.names())
        && struct.get("metadata") instanceof byte[]
        && (struct.get("value") == null || struct.get("value") instanceof byte[]);
  }

  /** Null if a variant cannot hold the value, or if the value is a variant that is malformed. */
  static @Nullable Variant of(Object value) {
    Variants variants = new Variants();
    try {
      variants.append(value);
      return variants.isExact ? variants.builder.result() : null;
    } catch (SparkRuntimeException malformed) {
      return null;
    }
  }

  private void append(@Nullable Object value) {
    if (value == null) {
      builder.appendNull();
    } else if (value instanceof Variant variant) {
      builder.appendVariant(variant);
    } else if (value instanceof Boolean truth) {
      builder.appendBoolean(truth);
    } else if (value instanceof Number number) {
      appendNumber(number);
    } else if (value instanceof byte[] bytes) {
      builder.appendBinary(bytes);
    } else if (value instanceof UUID id) {
      builder.appendUuid(id);
    } else if (value instanceof LocalDate date) {
      builder.appendDate((int) date.toEpochDay());
    } else if (value instanceof Instant instant) {
      builder.appendTimestamp(micros(instant));
    } else if (value instanceof LocalDateTime local) {
      builder.appendTimestampNtz(micros(local.toInstant(ZoneOffset.UTC)));
    } else if (value instanceof Stored.Counted counted) {
      append(counted.time());
    } else if (value instanceof Stored.Member member) {
      append(member.value());
    } else if (value instanceof List<?> items) {
      int start = builder.getWritePos();
      ArrayList<Integer> offsets = new ArrayList<>();
      for (Object item : items) {
        offsets.add(builder.getWritePos() - start);
        append(item);
      }
      builder.finishWritingArray(start, offsets);
    } else if (value instanceof Stored.Entries map) {
      appendObject(map.keys().stream().map(StoredJson::text).toList(), map.values());
    } else if (value instanceof Stored.Struct struct && isVariant(struct)) {
      append(unshredded(struct, (byte[]) requireNonNull(struct.get("metadata"))));
    } else if (value instanceof Stored.Struct struct) {
      appendObject(struct.names(), struct.values());
    } else {
      builder.appendString(StoredJson.text(value));
    }
  }

  private void appendNumber(Number number) {
    if (number instanceof Double) {
      builder.appendDouble(number.doubleValue());
    } else if (number instanceof Float) {
      builder.appendFloat(number.floatValue());
    } else if (!(number instanceof BigDecimal decimal)) {
      builder.appendLong(number.longValue());
    } else if (Math.max(decimal.precision(), decimal.scale()) <= DecimalType.MAX_PRECISION()) {
      builder.appendDecimal(decimal);
    } else {
      isExact = false;
    }
  }

  private long micros(Instant instant) {
    isExact &= TypedValues.isTimestamp(instant);
    return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
  }

  private void appendObject(List<String> keys, List<@Nullable Object> values) {
    if (new HashSet<>(keys).size() < keys.size()) {
      isExact = false;
      return;
    }
    int start = builder.getWritePos();
    ArrayList<VariantBuilder.FieldEntry> fields = new ArrayList<>();
    for (int at = 0; at < keys.size(); at++) {
      String key = keys.get(at);
      fields.add(
          new VariantBuilder.FieldEntry(key, builder.addKey(key), builder.getWritePos() - start));
      append(values.get(at));
    }
    builder.finishWritingObject(start, fields);
  }

  /** Joins the {@code value} and the {@code typed_value} of a group. Null if it has neither. */
  private static @Nullable Object unshredded(@Nullable Object group, byte[] metadata) {
    if (!(group instanceof Stored.Struct parts)) {
      return null;
    }
    Variant rest = parts.get("value") instanceof byte[] bytes ? new Variant(bytes, metadata) : null;
    Object typed = parts.get("typed_value");
    if (typed instanceof List<?> items) {
      return items.stream().map(item -> unshredded(item, metadata)).toList();
    }
    if (!(typed instanceof Stored.Struct object)) {
      return typed == null ? rest : typed;
    }
    Stored.Entries fields = new Stored.Entries(new ArrayList<>(), new ArrayList<>());
    for (int at = 0; at < object.names().size(); at++) {
      Object field = unshredded(object.values().get(at), metadata);
      if (field != null) {
        fields.keys().add(object.names().get(at));
        fields.values().add(field);
      }
    }
    for (int at = 0; rest != null && at < rest.objectSize(); at++) {
      fields.keys().add(rest.getFieldAtIndex(at).key);
      fields.values().add(rest.getFieldAtIndex(at).value);
    }
    return fields;
  }
}
