package dev.lakespec.runtime.internal.engine.spark.files;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.IOUtils;

/**
 * A file's text.
 *
 * @param head the start of the text, which {@code reader} will still return
 */
record FileText(BufferedReader reader, String head) {
  static final int HEAD = 1 << 16;

  static FileText of(DataFile file, InputStream bytes) throws IOException {
    BufferedReader reader = new BufferedReader(Encodings.decode(file, bytes), 2 * HEAD);
    char[] start = new char[HEAD];
    reader.mark(HEAD + 1);
    String head = new String(start, 0, IOUtils.read(reader, start));
    reader.reset();
    return new FileText(reader, head);
  }
}
