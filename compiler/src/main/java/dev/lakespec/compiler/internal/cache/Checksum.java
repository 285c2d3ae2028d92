package dev.lakespec.compiler.internal.cache;

import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Detects content that was edited or damaged by accident. It combines CRC32 and CRC32C, which
 * processors compute many times faster than a cryptographic digest.
 */
public final class Checksum {
  private Checksum() {}

  /** The checksum of the first {@code length} bytes. It is never negative. */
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
