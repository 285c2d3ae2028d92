package dev.lakespec.runtime.internal.spark.files;

import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** One file of a file set, and the messages about it. */
record DataFile(FileShape shape, Path path) {
  /** Text of the file, as we and as the parsers quote it. */
  private static final Pattern QUOTED = Pattern.compile("(`|(?<!\\w)')(.*?)\\1(?!\\w)");

  /** {@code uri} is spelled as in {@code _metadata.file_path}. */
  static DataFile of(FileShape shape, String uri) {
    return new DataFile(shape, new Path(URI.create(uri)));
  }

  /** Its path from the folder of the file set; empty if the set is this one file. */
  String relativePath() {
    return path.toUri().getPath().substring(shape.folder().length()).replaceFirst("^/", "");
  }

  /** Past Hadoop's checksum files, which a user who mends a file does not know of. */
  InputStream open(org.apache.hadoop.conf.Configuration settings) throws IOException {
    FileSystem storage = path.getFileSystem(settings);
    return (storage instanceof org.apache.hadoop.fs.ChecksumFileSystem checked
            ? checked.getRawFileSystem()
            : storage)
        .open(path);
  }

  /** {@code line} is 0 for the file as a whole. */
  LakeFailure fault(long line, String cause, String hint) {
    String name = shape.shownAs() + (relativePath().isEmpty() ? "" : "/" + relativePath());
    String place = "cannot read " + name + (line > 0 ? ", line " + line : "") + ": ";
    List<String> columns = List.of(shape.columns().fieldNames());
    String discreet =
        QUOTED
            .matcher(cause)
            .replaceAll(
                quoted ->
                    columns.contains(quoted.group(2))
                        ? Matcher.quoteReplacement(quoted.group())
                        : Display.HIDDEN);
    return LakeFailure.quoting(place + cause, place + discreet, hint);
  }

  LakeFailure unreadable(Throwable failure) {
    if (failure instanceof CharacterCodingException) {
      return fault(
          0,
          "it is not " + shape.option("encoding", "UTF-8") + " text",
          "name its encoding, as in " + setting("encoding = 'windows-1252'") + " or 'Shift_JIS'");
    }
    return fault(
        0,
        Display.shortened(String.valueOf(failure.getMessage()), 200),
        "check that it is a whole "
            + shape.format()
            + " file; "
            + setting("pathGlobFilter = '*." + shape.format().replace("text", "txt") + "'")
            + " leaves other files out");
  }

  static String setting(String options) {
    return "`OPTIONS (" + options + ")`";
  }

  /** Some of a file's text in a message. */
  static String quoted(String text) {
    return "`" + Display.shortened(Display.printable(text), 80) + "`";
  }
}
