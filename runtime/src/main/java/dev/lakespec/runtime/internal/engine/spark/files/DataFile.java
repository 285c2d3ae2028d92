package dev.lakespec.runtime.internal.engine.spark.files;

import static java.util.Objects.requireNonNullElse;

import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One file of a file set, and the messages about it.
 *
 * @param bytes where its content is read: at {@code path}, or in a local copy
 * @param record null for a file
 */
record DataFile(FileShape shape, Path path, Path bytes, @Nullable Supplier<String> record) {
  DataFile(FileShape shape, Path path, Path bytes) {
    this(shape, path, bytes, null);
  }

  /** Stands for the records of a topic. {@code record} names the one that is being read. */
  static DataFile ofRecords(FileShape shape, Supplier<String> record) {
    return new DataFile(shape, new Path("/"), new Path("/"), record);
  }

  /** The first way out of a fault that no option can allow. */
  String mend() {
    return record == null ? "mend the file" : "have the topic's writers mend their records";
  }

  DataFile(FileShape shape, Path path) {
    this(shape, path, path);
  }

  /** Matches file content that is quoted in a message, whether by Lakespec or by a parser. */
  private static final Pattern QUOTED = Pattern.compile("(`|(?<!\\w)')(.*?)\\1(?!\\w)");

  /** {@code uri} is spelled as in {@code _metadata.file_path}. */
  static DataFile of(FileShape shape, String uri) {
    return new DataFile(shape, new Path(URI.create(uri)));
  }

  /**
   * Returns the path relative to the file set's folder; empty if the file set is this single file.
   */
  String relativePath() {
    return path.toUri().getPath().substring(shape.folder().length()).replaceFirst("^/", "");
  }

  /**
   * Returns the file system without checksum verification. A user who repairs a file does not know
   * of Hadoop's {@code .crc} files, and leaves them out of date.
   */
  FileSystem storage(Configuration settings) throws IOException {
    FileSystem storage = bytes.getFileSystem(settings);
    return storage instanceof ChecksumFileSystem checked ? checked.getRawFileSystem() : storage;
  }

  FSDataInputStream open(Configuration settings) throws IOException {
    return storage(settings).open(bytes);
  }

  /**
   * Returns an error about this file. {@code line} is 0 for the file as a whole, and is a row
   * number in a Parquet, Avro or ORC file.
   */
  LakeFailure fault(long line, String cause, String hint) {
    return message("cannot read " + placeOf(line), cause, hint);
  }

  LakeFailure warning(long line, String cause, String hint) {
    return message(placeOf(line), cause, hint);
  }

  private String placeOf(long line) {
    return record != null
        ? record.get() + ": "
        : shape.shownAs()
            + (relativePath().isEmpty() ? "" : "/" + relativePath())
            + (line == 0 ? "" : (shape.isTyped() ? ", row " : ", line ") + line)
            + ": ";
  }

  private LakeFailure message(String place, String cause, String hint) {
    List<String> columns = List.of(shape.columns().fieldNames());
    String redacted =
        QUOTED
            .matcher(cause)
            .replaceAll(
                quoted ->
                    columns.contains(quoted.group(2))
                        ? Matcher.quoteReplacement(quoted.group())
                        : Display.HIDDEN);
    return LakeFailure.quoting(place + cause, place + redacted, hint);
  }

  LakeFailure unreadable(Throwable failure) {
    String ending = "." + shape.format().replace("text", "txt");
    return fault(
        0,
        "it is no whole "
            + shape.format()
            + " file: "
            + Display.shortened(
                Display.printable(requireNonNullElse(failure.getMessage(), "it ends too early")),
                200),
        "deliver it again, or take it out of the folder"
            + (path.getName().contains(ending)
                ? ""
                : "; "
                    + setting("pathGlobFilter = '*" + ending + "*'")
                    + " reads only the files that have "
                    + ending
                    + " in their names"));
  }

  static String setting(String options) {
    return "`OPTIONS (" + options + ")`";
  }

  /** Quotes and shortens a piece of a file's text for a message. */
  static String quoted(String text) {
    return "`" + Display.shortened(Display.printable(text).replace('`', '\''), 80) + "`";
  }
}
