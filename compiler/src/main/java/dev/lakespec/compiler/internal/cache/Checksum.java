package dev.lakespec.compiler.internal.cache;

import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Tells content from what an accident or an edit made of it. Processors compute these two many
 * times faster than a digest.
 */
public final class Checksum {
  private Checksum() {}

  /** Never negative. */
  public static long of(byte[] content, int length) {
    CRC32 one = new CRC32();
    CRC32C other = new CRC32C();
    one.update(content, 0, length);
    other.update(content, 0, length);
    return one.getValue() << 31 ^ other.getValue();
  }

  public static long of(byte[] content) {
    return of(content, content.length);
  }
}
