package dev.lakespec.compiler.internal.front.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Limits;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CoderResult;
import java.util.Optional;

/** Decodes spec files. */
public final class SpecFiles {
  private SpecFiles() {}

  /** The file's text. If the file is not UTF-8, this reports an error and returns nothing. */
  public static Optional<SourceFile> decode(String path, byte[] bytes, Report report) {
    if (bytes.length > Limits.FILE_BYTES) {
      throw Limits.fileSize(startOf(path));
    }
    if (bytes.length >= 2 && (bytes[0] == 0 || bytes[1] == 0 || (bytes[0] & 0xFE) == 0xFE)) {
      report.add(
          Code.ENCODING.at(
              startOf(path), "this file looks like UTF-16, not UTF-8", "save it as UTF-8"));
      return Optional.empty();
    }
    CharBuffer text = CharBuffer.allocate(bytes.length);
    CoderResult result = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes), text, true);
    SourceFile decoded = new SourceFile(path, text.flip().toString());
    if (result.isError()) {
      int at = decoded.text().length();
      Span span = new Span(new SourceFile(path, new String(bytes, UTF_8)), at, at + 1);
      report.add(Code.ENCODING.at(span, "this file is not valid UTF-8", "save it as UTF-8"));
      return Optional.empty();
    }
    return Optional.of(decoded);
  }

  private static Span startOf(String path) {
    return new Span(new SourceFile(path, ""), 0, 0);
  }
}
