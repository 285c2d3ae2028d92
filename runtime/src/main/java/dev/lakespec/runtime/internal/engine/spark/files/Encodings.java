package dev.lakespec.runtime.internal.engine.spark.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.sql.Quote;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyReader;

/** Turns a file's bytes into text, and names the encodings that would read a file which failed. */
final class Encodings {
  /** For an encoding, the larger one that files which go by its name are often written in. */
  private static final Map<String, String> EXTENSIONS =
      Map.of(
          "Shift_JIS", "windows-31j",
          "EUC-JP", "x-eucJP-Open",
          "ISO-2022-JP", "x-windows-50221",
          "GB2312", "GB18030",
          "GBK", "GB18030",
          "EUC-KR", "x-windows-949",
          "Big5", "x-windows-950",
          "TIS-620", "x-windows-874");

  private record Usual(String name, String language) {}

  private static final List<Usual> SINGLE_BYTE =
      List.of(
          new Usual("windows-1252", "Western European text"),
          new Usual("windows-1250", "Central European text"),
          new Usual("windows-1251", "Cyrillic"));
  private static final List<Usual> MULTIBYTE =
      List.of(
          new Usual("windows-31j", "Japanese in Windows' Shift_JIS"),
          new Usual("EUC-JP", "Japanese from Unix"),
          new Usual("x-windows-949", "Korean"),
          new Usual("GB18030", "simplified Chinese"),
          new Usual("x-windows-950", "traditional Chinese"));

  private Encodings() {}

  /** A byte that is not of the encoding is an error, never a replacement character. */
  static Reader decode(DataFile file, InputStream bytes) throws IOException {
    BOMInputStream marked = withoutMark(bytes);
    return strictly(
        marked,
        marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : unmarked(file, marked));
  }

  private static BOMInputStream withoutMark(InputStream bytes) throws IOException {
    return BOMInputStream.builder()
        .setInputStream(bytes)
        .setByteOrderMarks(
            ByteOrderMark.UTF_8,
            ByteOrderMark.UTF_16LE,
            ByteOrderMark.UTF_16BE,
            ByteOrderMark.UTF_32LE,
            ByteOrderMark.UTF_32BE)
        .get();
  }

  private static Charset given(DataFile file) {
    return FileOptions.encoding(file.shape().option("encoding", "UTF-8"));
  }

  /** UTF-16 with no mark is often valid in another encoding, with a NUL beside each letter. */
  private static Charset unmarked(DataFile file, InputStream bytes) throws IOException {
    Charset given = given(file);
    bytes.mark(4);
    String start = new String(bytes.readNBytes(4), ISO_8859_1);
    bytes.reset();
    int zero = start.indexOf(0);
    if (zero < 0 || zero > 1 || given.name().matches("UTF-(16|32).E")) {
      return given;
    }
    String wide = start.contains("\0\0\0") ? "UTF-32" : UTF_16.name();
    if (!given.name().equals(wide)) {
      throw file.fault(
          0, "it is not " + given + " text, and looks like " + wide, "set " + setting(wide));
    }
    return Charset.forName(wide + (zero == 0 ? "BE" : "LE"));
  }

  private static Reader strictly(InputStream bytes, Charset encoding) {
    Reader text = new InputStreamReader(bytes, encoding.newDecoder());
    return encoding.name().startsWith("ISO-8859-") ? new WithoutC1Controls(text) : text;
  }

  /**
   * ISO 8859 has control codes that no text uses where Windows has the euro sign, dashes and curly
   * quotes. A file with such a byte is in another encoding.
   */
  private static final class WithoutC1Controls extends ProxyReader {
    WithoutC1Controls(Reader text) {
      super(text);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      int count = super.read(buffer, offset, length);
      for (int at = offset; at < offset + count; at++) {
        if (buffer[at] >= 0x80 && buffer[at] <= 0x9F) {
          throw new CharacterCodingException();
        }
      }
      return count;
    }
  }

  /** For a file that did not decode. {@code content} opens its bytes again. */
  static LakeFailure fault(DataFile file, IOSupplier<InputStream> content) throws IOException {
    try (BOMInputStream marked = withoutMark(content.get())) {
      if (marked.hasBOM()) {
        return file.fault(
            0,
            "it is not " + marked.getBOMCharsetName() + " text, as its byte order mark says",
            "save it again in one encoding");
      }
    }
    Charset failed = given(file);
    String cause = "it is not " + failed + " text";
    for (String name : List.of(UTF_8.name(), EXTENSIONS.getOrDefault(failed.name(), "UTF-8"))) {
      if (decodes(content, name)) {
        return file.fault(0, cause, "set " + setting(name));
      }
    }
    // Only the user knows the language, so every usual encoding that reads the file is named.
    List<Usual> usual = new ArrayList<>(SINGLE_BYTE);
    usual.addAll(hasWordOutsideAscii(content) ? 0 : usual.size(), MULTIBYTE);
    List<String> choices = new ArrayList<>();
    for (Usual each : usual) {
      if (decodes(content, each.name())) {
        choices.add(
            (choices.isEmpty() ? setting(each.name()) : Quote.string(each.name()))
                + " for "
                + each.language());
      }
    }
    return file.fault(
        0,
        cause,
        choices.isEmpty()
            ? "name the encoding that it was written in with the option `encoding`, or save it again as UTF-8"
            : "name the encoding that it was written in, such as " + String.join(", or ", choices));
  }

  private static boolean decodes(IOSupplier<InputStream> content, String encoding)
      throws IOException {
    try (Reader text = strictly(content.get(), Charset.forName(encoding))) {
      text.transferTo(Writer.nullWriter());
      return true;
    } catch (CharacterCodingException other) {
      return false;
    }
  }

  /** European text has its accents one or two at a time. */
  private static boolean hasWordOutsideAscii(IOSupplier<InputStream> content) throws IOException {
    try (InputStream bytes = content.get()) {
      int lastFive = 0;
      for (int unit = bytes.read(); unit >= 0; unit = bytes.read()) {
        lastFive = (lastFive << 1 | unit >> 7) & 0b11111;
        if (Integer.bitCount(lastFive) >= 3) {
          return true;
        }
      }
      return false;
    }
  }

  private static String setting(String encoding) {
    return DataFile.setting("encoding = " + Quote.string(encoding));
  }
}
