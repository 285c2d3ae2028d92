package dev.lakespec.runtime.internal.engine.spark.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.jspecify.annotations.Nullable;

/** The compression and container formats that can be recognized from a file's first bytes. */
enum Packing {
  GZIP("\\x1F\\x8B", "compressed with gzip", CompressorStreamFactory.GZIP),
  BZIP2("BZh[1-9]1AY&SY", "compressed with bzip2", CompressorStreamFactory.BZIP2),
  ZSTD(
      "\\x28\\xB5\\x2F\\xFD|[\\x50-\\x5F]\\x2A\\x4D\\x18",
      "compressed with zstd",
      CompressorStreamFactory.ZSTANDARD),
  XZ("\\xFD7zXZ\\x00", "compressed with xz", CompressorStreamFactory.XZ),
  LZMA("\\x5D\\x00\\x00..\\xFF{8}", "compressed with LZMA", CompressorStreamFactory.LZMA),
  LZ4("\\x04\\x22\\x4D\\x18", "compressed with LZ4", CompressorStreamFactory.LZ4_FRAMED),
  SNAPPY(
      "\\xFF\\x06\\x00\\x00sNaPpY",
      "compressed with Snappy",
      CompressorStreamFactory.SNAPPY_FRAMED),
  Z("\\x1F\\x9D", "compressed with compress", CompressorStreamFactory.Z),
  LZO("\\x89LZO\\x00", "compressed with LZO", null),
  WORKBOOK(
      "PK\\x03\\x04.{26}(\\[Content_Types]|_rels/|docProps/|xl/|mimetype)|\\xD0\\xCF\\x11\\xE0",
      "a spreadsheet or another office document",
      null),
  ZIP("PK(\\x03\\x04|\\x05\\x06|\\x07\\x08)", "a zip archive", null),
  SEVEN_ZIP("7z\\xBC\\xAF\\x27\\x1C", "a 7z archive", null),
  RAR("Rar!\\x1A\\x07", "a RAR archive", null),
  TAR(".{257}ustar(\\x00|  \\x00)", "a tar archive", null),
  PARQUET("PAR1\\x15", "a Parquet file", null),
  AVRO("Obj\\x01", "an Avro file", null),
  ORC("ORC.{0,16}\\x00", "an ORC file", null);

  private static final int LONGEST_SIGNATURE = 512;

  private final Pattern signature;
  private final String description;

  /** The format's name in Commons Compress, or null if Lakespec does not unpack the format. */
  private final @Nullable String compressor;

  Packing(String signature, String description, @Nullable String compressor) {
    this.signature = Pattern.compile(signature, Pattern.DOTALL);
    this.description = description;
    this.compressor = compressor;
  }

  /**
   * Opens a CSV, JSON or text file, and decompresses it if necessary. {@code opened} receives each
   * stream that the caller must close.
   */
  static InputStream unpack(
      DataFile file,
      Configuration settings,
      CompressionCodecFactory codecs,
      Consumer<Closeable> opened)
      throws IOException {
    InputStream stored = new BufferedInputStream(file.open(settings));
    opened.accept(stored);
    Packing outer = of(stored).orElse(null);
    // Hadoop's own framings of Snappy, LZ4 and deflate have no signature, so they are recognized by
    // the file's extension.
    CompressionCodec named = codecs.getCodec(file.path());
    InputStream unpacked;
    if (outer != null && outer.compressor != null && (outer != GZIP || !hasEnding(file, "gz"))) {
      unpacked =
          new CompressorStreamFactory(true)
              .createCompressorInputStream(
                  outer.compressor, outer == ZSTD ? new LastByteApart(stored) : stored);
    } else if (hasEnding(file, "zst|zstd")) {
      throw new IOException("it is not compressed with zstd, as its name says");
    } else if (named != null) {
      unpacked = named.createInputStream(stored);
    } else if (hasEnding(file, "br")) {
      throw file.fault(
          0,
          "it is compressed with Brotli",
          "unpack it, and take the packed file out of the folder");
    } else {
      unpacked = stored;
    }
    opened.accept(unpacked);
    InputStream bytes = new BufferedInputStream(unpacked);
    Optional<Packing> inner = of(bytes);
    if (inner.isPresent()) {
      inner.get().refuse(file);
    }
    return bytes;
  }

  /**
   * For a Parquet, Avro or ORC file that could not be opened: fails with a better message if the
   * file's first bytes show another format.
   */
  static void refuseIfOtherKind(DataFile file, Configuration settings) throws IOException {
    try (InputStream bytes = new BufferedInputStream(file.open(settings))) {
      of(bytes)
          .filter(found -> !found.name().equalsIgnoreCase(file.shape().format()))
          .ifPresent(found -> found.refuse(file));
    }
  }

  /**
   * Makes sure that the last read returns a single byte. The zstd library mistakes a truncated
   * frame for a complete one if its last read also held the end of the previous frame, which a read
   * of one byte cannot.
   */
  private static final class LastByteApart extends PushbackInputStream {
    LastByteApart(InputStream bytes) {
      super(bytes);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = super.read(buffer, offset, length);
      if (count > 1) {
        unread(buffer[offset + --count]);
      }
      return count;
    }
  }

  private static boolean hasEnding(DataFile file, String endings) {
    return file.path().getName().matches("(?s).*\\.(" + endings + ")");
  }

  private static Optional<Packing> of(InputStream bytes) throws IOException {
    bytes.mark(LONGEST_SIGNATURE);
    String start = new String(bytes.readNBytes(LONGEST_SIGNATURE), ISO_8859_1);
    bytes.reset();
    return Arrays.stream(values())
        .filter(packing -> packing.signature.matcher(start).lookingAt())
        .findFirst();
  }

  private void refuse(DataFile file) {
    String format = file.shape().format();
    throw file.fault(
        0,
        "it is " + description + ", and no plain " + format + " file",
        switch (this) {
          case WORKBOOK -> "save its rows as " + format + ", and take it out of the folder";
          case PARQUET, AVRO, ORC ->
              "move it to a file set with FORMAT " + name().toLowerCase(Locale.ROOT);
          default -> "unpack it, and take the packed file out of the folder";
        });
  }
}
