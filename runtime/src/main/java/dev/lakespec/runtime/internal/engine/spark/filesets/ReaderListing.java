package dev.lakespec.runtime.internal.engine.spark.filesets;

import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.net.URI;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Lists a folder with Spark's reader, for storage to which only that reader has credentials. */
final class ReaderListing {
  private ReaderListing() {}

  /**
   * The files that are not hidden, by their paths relative to the folder; empty if the folder does
   * not exist. If it is a file, that has the empty path.
   */
  static Optional<SortedMap<String, FileStatus>> of(Path folder, SparkStatements spark) {
    Dataset<Row> listing;
    try {
      listing =
          spark
              .session()
              .read()
              .format("binaryFile")
              .option("recursiveFileLookup", true)
              .load(FileFrames.asPattern(folder));
    } catch (Exception failure) {
      if (failure instanceof AnalysisException refused
          && "PATH_NOT_FOUND".equals(refused.getCondition())) {
        return Optional.empty();
      }
      throw failure;
    }
    SortedMap<String, FileStatus> files = new TreeMap<>();
    Consumer<FileStatus> add =
        file ->
            files.put(
                file.getPath()
                    .toUri()
                    .getPath()
                    .substring(folder.toUri().getPath().length())
                    .replaceFirst("^/", ""),
                file);
    // The reader gives no row for an empty file.
    Stream.of(listing.inputFiles()).forEach(uri -> add.accept(status(uri, 0, 0)));
    listing
        .selectExpr("_metadata.file_path", "length", "unix_millis(modificationTime)")
        .collectAsList()
        .forEach(row -> add.accept(status(row.getString(0), row.getLong(1), row.getLong(2))));
    return Optional.of(files);
  }

  private static FileStatus status(String uri, long length, long modified) {
    return new FileStatus(length, false, 1, 0, modified, new Path(URI.create(uri)));
  }
}
