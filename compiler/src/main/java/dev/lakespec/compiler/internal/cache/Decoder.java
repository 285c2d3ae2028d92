package dev.lakespec.compiler.internal.cache;

import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what an {@link Encoder} wrote, in the same order. */
public final class Decoder {
  private final byte[] bytes;
  private final List<String> texts = new ArrayList<>();
  private int position;

  public Decoder(byte[] bytes) {
    this.bytes = bytes;
  }

  public long number() {
    long number = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[position++];
      number |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return number;
      }
    }
  }

  public int integer() {
    return Math.toIntExact(number());
  }

  public boolean flag() {
    return number() != 0;
  }

  public byte[] bytes() {
    int length = integer();
    position += length;
    return Arrays.copyOfRange(bytes, position - length, position);
  }

  public String text() {
    int known = integer();
    if (known > 0) {
      return texts.get(known - 1);
    }
    char[] units = new char[integer()];
    for (int at = 0; at < units.length; at++) {
      units[at] = (char) number();
    }
    texts.add(new String(units));
    return Lists.last(texts);
  }

  public @Nullable String textOrNull() {
    return flag() ? text() : null;
  }

  public <T> List<T> list(Supplier<T> item) {
    int size = integer();
    List<T> items = new ArrayList<>(size);
    while (items.size() < size) {
      items.add(item.get());
    }
    return List.copyOf(items);
  }

  public List<String> texts() {
    return list(this::text);
  }

  public SqlType type() {
    return switch (integer()) {
      case 1 -> new SqlType.Decimal(integer(), integer());
      case 2 -> new SqlType.ArrayOf(type());
      case 3 -> new SqlType.MapOf(type(), type());
      case 4 -> new SqlType.StructOf(list(() -> Column.of(text(), type())));
      default -> Types.scalar(text());
    };
  }
}
