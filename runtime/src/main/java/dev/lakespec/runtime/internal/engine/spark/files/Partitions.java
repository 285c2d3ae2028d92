package dev.lakespec.runtime.internal.engine.spark.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.program.files.FolderPattern;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the partition columns of a file from the names of its folders. */
final class Partitions {
  private Partitions() {}

  /**
   * Returns a row in which only the file's partition columns are set, with room for {@code
   * _rescued_data}.
   */
  static @Nullable Object[] rowOf(DataFile file) {
    FileShape shape = file.shape();
    @Nullable Object[] row = new Object[shape.columns().size() + 1];
    Map<String, String> named =
        shape.pattern() == null ? hive(file) : byPattern(file, new FolderPattern(shape.pattern()));
    // The options of a file set apply to the content of its files, and not to folder names.
    FileShape plain = shape.plain();
    for (int at = 0; at < shape.columns().size(); at++) {
      if (!shape.isPartition(at)) {
        continue;
      }
      String name = shape.nameOf(at);
      String text = named.get(Name.key(name));
      if (text == null) {
        throw file.fault(
            0,
            "it lies in no folder `" + name + "=...`",
            "move it to one, or say how the folders are named with PARTITIONED BY PATTERN");
      }
      Misfits misfits = new Misfits(new DataFile(plain, file.path()));
      row[at] =
          text.equals("__HIVE_DEFAULT_PARTITION__")
              ? null
              : new TextValues(plain).read(text, shape.typeOf(at), 0, name, misfits);
      if (misfits.take() != null) {
        throw file.fault(
            0,
            "its folder gives "
                + DataFile.quoted(text)
                + " for `"
                + name
                + "`, which is no "
                + shape.typeOf(at).sql(),
            "rename the folder, or list the column as STRING and convert it with CONFORM");
      }
    }
    return row;
  }

  static Map<String, String> hive(DataFile file) {
    Map<String, String> named = new LinkedHashMap<>();
    List<String> names = List.of(file.relativePath().split("/", -1));
    for (String folder : names.subList(0, names.size() - 1)) {
      int equals = folder.indexOf('=');
      if (equals > 0) {
        named.put(
            Name.key(unescaped(folder.substring(0, equals))),
            unescaped(folder.substring(equals + 1)));
      }
    }
    return named;
  }

  /** Hive writes some characters as {@code %XX}, and leaves a plus sign as it is. */
  private static String unescaped(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  private static Map<String, String> byPattern(DataFile file, FolderPattern pattern) {
    Matcher folders = pattern.regex().matcher(file.relativePath());
    if (!folders.matches()) {
      throw file.fault(
          0,
          "its folders do not match " + Quote.string(pattern.text()),
          "move it, or change PARTITIONED BY PATTERN");
    }
    List<String> columns = pattern.columns();
    return IntStream.range(0, columns.size())
        .boxed()
        .collect(toMap(at -> Name.key(columns.get(at)), at -> folders.group(at + 1)));
  }
}
