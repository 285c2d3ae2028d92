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

/**
 * Decodes a file's bytes into text. If that fails, it suggests encodings that would read the file.
 */
final class Encodings {
  /**
   * Maps an encoding to its superset. Files that are said to be in the former are often in the
   * latter.
   */
  private static final Map<String, String> SUPERSETS =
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

  /** Decodes strictly: an invalid byte is an error, and never becomes a replacement character. */
  static Reader decode(DataFile file, InputStream bytes) throws IOException {
    BOMInputStream bomStream = withoutBom(bytes);
    return strictly(
        bomStream,
        bomStream.hasBOM()
            ? Charset.forName(bomStream.getBOMCharsetName())
            : encodingWithoutBom(file, bomStream));
  }

  private static BOMInputStream withoutBom(InputStream bytes) throws IOException {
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

  /**
   * Returns the encoding of a file that has no byte order mark. It looks for UTF-16 and UTF-32,
   * because such text often decodes without error in another encoding, with NULs beside each
   * letter.
   */
  private static Charset encodingWithoutBom(DataFile file, InputStream bytes) throws IOException {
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
   * Rejects the C1 control codes of ISO 8859. Real text does not use them, and Windows encodings
   * have the euro sign, dashes and curly quotes at those bytes. So a file with such a byte is in
   * another encoding.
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

  /**
   * Returns the error for a file that could not be decoded. {@code content} reopens the file's
   * bytes.
   */
  static LakeFailure fault(DataFile file, IOSupplier<InputStream> content) throws IOException {
    try (BOMInputStream bomStream = withoutBom(content.get())) {
      if (bomStream.hasBOM()) {
        return file.fault(
            0,
            "it is not " + bomStream.getBOMCharsetName() + " text, as its byte order mark says",
            "save it again in one encoding");
      }
    }
    Charset failed = given(file);
    String cause = "it is not " + failed + " text";
    for (String name : List.of(UTF_8.name(), SUPERSETS.getOrDefault(failed.name(), "UTF-8"))) {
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

  /**
   * Whether three of any five consecutive bytes are outside ASCII. That suggests a multibyte
   * encoding, because European text has only one or two accented letters at a time.
   */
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
