package dev.lakespec.runtime.internal.spark;

import dev.lakespec.compiler.internal.flow.FileSource;
import dev.lakespec.compiler.internal.text.Quote;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** Reads a file set. */
final class FileFrames {
  private FileFrames() {}

  /** A folder that is missing reads as an empty one. */
  static Dataset<Row> read(FileSource files, SparkStatements spark, Consumer<String> notes)
      throws IOException {
    Path folder = spark.qualified(files.path());
    FileSystem storage = spark.storageOf(folder);
    boolean exists = storage.exists(folder);
    String shown = spark.shown(files.path());
    if (exists && files.stream() && storage.getFileStatus(folder).isFile()) {
      throw new LakeFailure(
          files.entity() + " lies at " + shown + ", which is a file, and a stream reads a folder",
          "name its folder, and choose files with `OPTIONS (pathGlobFilter = '...')`");
    }
    if (!exists || !hasFiles(storage, folder)) {
      notes.accept(
          files.entity() + " has no files: " + shown + (exists ? " is empty" : " does not exist"));
    }
    String pattern = asPattern(folder);
    StructType schema = StructType.fromDDL(files.schemaSql());
    Dataset<Row> rows =
        files.stream()
            ? spark
                .session()
                .readStream()
                .format(files.format())
                .schema(schema)
                .options(files.options())
                // By default a file is skipped if it is a week older than the newest.
                .option("maxFileAge", "36500d")
                // Under a pattern, a stream finds the partition folders only from here.
                .option("basePath", folder.toString())
                // Only a pattern may match nothing.
                .load(exists ? pattern : pattern + "/*")
            : spark
                .session()
                .read()
                .format(files.format())
                .schema(schema)
                .options(files.options())
                .load(exists ? new String[] {pattern} : new String[0]);
    // Spark moves partition columns to the end, and adds those that the spec does not list.
    Stream<String> names =
        Stream.concat(
            files.columns().stream().map(column -> Quote.name(column.name())),
            files.withMetadata() ? Stream.of("_metadata") : Stream.empty());
    return rows.selectExpr(names.toArray(String[]::new));
  }

  private static boolean hasFiles(FileSystem storage, Path folder) throws IOException {
    for (FileStatus entry : storage.listStatus(folder)) {
      boolean hidden = entry.getPath().getName().matches("[._][^=]*");
      if (!hidden && (entry.isFile() || hasFiles(storage, entry.getPath()))) {
        return true;
      }
    }
    return false;
  }

  /** Spark takes every path for a pattern, so a bracket in a folder's name needs an escape. */
  static String asPattern(Path folder) {
    return folder.toString().replaceAll("[\\[\\]{}*?\\\\]", "\\\\$0");
  }
}
