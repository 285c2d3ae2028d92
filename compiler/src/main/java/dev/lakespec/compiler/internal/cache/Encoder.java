package dev.lakespec.compiler.internal.cache;

import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Digest;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the compact form that {@link Decoder} reads. */
public final class Encoder {
  private byte[] bytes = new byte[256];
  private int size;
  private final Map<String, Integer> texts = new HashMap<>();

  /** Writes a number, which must not be negative, in a variable-length encoding. */
  public Encoder number(long number) {
    reserve(10);
    long rest = number;
    for (; rest >= 0x80; rest >>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
    return this;
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (size + more));
    }
  }

  public Encoder flag(boolean flag) {
    return number(flag ? 1 : 0);
  }

  public Encoder bytes(byte[] content) {
    number(content.length).reserve(content.length);
    System.arraycopy(content, 0, bytes, size, content.length);
    size += content.length;
    return this;
  }

  /**
   * Writes a string, or only its index if the same string was written before. It is written as
   * UTF-16 code units, since UTF-8 would lose an unpaired surrogate.
   */
  public Encoder text(String text) {
    Integer known = texts.putIfAbsent(text, texts.size() + 1);
    if (known != null) {
      return number(known);
    }
    number(0).number(text.length());
    for (int at = 0; at < text.length(); at++) {
      number(text.charAt(at));
    }
    return this;
  }

  /**
   * Writes SQL text with the length of each token. Cached answers refer to tokens by index, and a
   * macro may split the same text into different tokens.
   */
  public Encoder tokens(Tokens sql) {
    text(sql.text());
    return list(sql.all(), token -> number(token.text().length()));
  }

  public Encoder textOrNull(@Nullable String text) {
    return text == null ? flag(false) : flag(true).text(text);
  }

  public <T> Encoder list(Collection<T> items, Consumer<T> item) {
    number(items.size());
    items.forEach(item);
    return this;
  }

  public Encoder texts(Collection<String> items) {
    return list(items, this::text);
  }

  public Encoder type(SqlType type) {
    if (type instanceof SqlType.Decimal decimal) {
      return number(1).number(decimal.precision()).number(decimal.scale());
    }
    if (type instanceof SqlType.ArrayOf array) {
      return number(2).type(array.element());
    }
    if (type instanceof SqlType.MapOf map) {
      return number(3).type(map.key()).type(map.value());
    }
    return type instanceof SqlType.StructOf struct
        ? number(4).columns(struct.fields())
        : number(0).text(type.sql());
  }

  /** Writes only the names and types of the columns. */
  public Encoder columns(List<Column> columns) {
    return list(columns, column -> text(column.name()).type(column.type()));
  }

  public byte[] toBytes() {
    return Arrays.copyOf(bytes, size);
  }

  /** The SHA-256 of what was written, as a key. */
  public String digest() {
    return Digest.of(toBytes());
  }
}
