package dev.lakespec.runtime.internal.spark.files;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;

/**
 * A file's text. A byte that is not of its encoding is an error, never a replacement character.
 *
 * @param head its start, which {@code reader} has not consumed
 */
record FileText(BufferedReader reader, String head) {
  static final int HEAD = 1 << 16;

  /** {@code opened} takes what must be closed. */
  static FileText open(
      DataFile file,
      Configuration settings,
      CompressionCodecFactory codecs,
      Consumer<Closeable> opened)
      throws IOException {
    InputStream bytes = file.open(settings);
    opened.accept(bytes);
    CompressionCodec codec = codecs.getCodec(file.path());
    if (codec != null) {
      bytes = codec.createInputStream(bytes);
      opened.accept(bytes);
    }
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(new BufferedInputStream(bytes))
            .setByteOrderMarks(
                ByteOrderMark.UTF_8,
                ByteOrderMark.UTF_16LE,
                ByteOrderMark.UTF_16BE,
                ByteOrderMark.UTF_32LE,
                ByteOrderMark.UTF_32BE)
            .get();
    Charset encoding =
        marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : unmarked(file, marked);
    BufferedReader reader =
        new BufferedReader(new InputStreamReader(marked, encoding.newDecoder()), 2 * HEAD);
    char[] start = new char[HEAD];
    reader.mark(HEAD + 1);
    String head = new String(start, 0, org.apache.commons.io.IOUtils.read(reader, start));
    reader.reset();
    return new FileText(reader, head);
  }

  /** UTF-16 with no mark is often valid in another encoding, with a NUL beside each letter. */
  private static Charset unmarked(DataFile file, InputStream bytes) throws IOException {
    Charset given = Charset.forName(file.shape().option("encoding", "UTF-8"));
    bytes.mark(2);
    int zero = new String(bytes.readNBytes(2), StandardCharsets.ISO_8859_1).indexOf(0);
    bytes.reset();
    if (zero < 0 || given.name().matches("UTF-(16.E|32.*)")) {
      return given;
    }
    if (!given.equals(StandardCharsets.UTF_16)) {
      throw file.fault(
          0,
          "it is not " + given + " text, and looks like UTF-16",
          "set " + DataFile.setting("encoding = 'UTF-16'"));
    }
    return zero == 0 ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_16LE;
  }
}
