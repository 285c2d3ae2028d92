package dev.lakespec.runtime.internal.engine.spark.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The values of a Parquet, Avro or ORC file as the file's own schema defines them, before they are
 * converted to the listed types. A value is a {@link Boolean}, {@link Integer}, {@link Long},
 * {@link BigDecimal}, {@link Float}, {@link Double}, {@link String}, {@code byte[]}, {@link UUID},
 * {@link LocalDate}, {@link LocalTime}, {@link Instant}, {@link LocalDateTime} or {@link List}, or
 * one of the records in this class.
 */
final class Stored {
  private Stored() {}

  /** One open file. */
  interface File {
    List<StoredType.Field> columns();

    /** The values of the next row, in the order of {@link #columns}; null at the end. */
    @Nullable Struct next() throws IOException;
  }

  record Struct(List<String> names, List<@Nullable Object> values) {
    Struct(List<String> names, @Nullable Object[] values) {
      this(names, Arrays.asList(values));
    }

    /** Returns a field's value, or null if the value is NULL or the struct has no such field. */
    @Nullable Object get(String name) {
      int at = names.indexOf(name);
      return at < 0 ? null : values.get(at);
    }
  }

  /** A map, whose keys a file may repeat. */
  record Entries(List<@Nullable Object> keys, List<@Nullable Object> values) {}

  /** A value of a union of several types. Spark shows a union as a struct of numbered members. */
  record Member(int number, Object value) {
    String name() {
      return "member" + number;
    }
  }

  /**
   * A time for which Spark has no type, with the number that the file stores for it. A column that
   * is listed as an integer gets that number.
   */
  record Counted(Object time, long count) {}

  /** The text, or the bytes themselves if they are not UTF-8. */
  static Object text(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    return text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(UTF_8), bytes) ? text : bytes;
  }
}
