package dev.lakespec.runtime.internal.engine.spark.filesets;

import dev.lakespec.runtime.internal.engine.spark.files.FileShape;
import java.io.IOException;
import java.util.Optional;
import java.util.SortedMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** What lies at the location of a file set. Hidden files do not count. */
enum Presence {
  MISSING,
  EMPTY,
  FILE,
  FOLDER_OF_FILES;

  static Presence of(Path location, FileSystem storage) throws IOException {
    if (!storage.exists(location)) {
      return MISSING;
    }
    return storage.getFileStatus(location).isFile()
        ? FILE
        : hasFiles(location, storage) ? FOLDER_OF_FILES : EMPTY;
  }

  static Presence of(Optional<SortedMap<String, FileStatus>> listing) {
    return listing
        .map(files -> files.isEmpty() ? EMPTY : files.containsKey("") ? FILE : FOLDER_OF_FILES)
        .orElse(MISSING);
  }

  private static boolean hasFiles(Path folder, FileSystem storage) throws IOException {
    for (FileStatus entry : storage.listStatus(folder)) {
      if (!FileShape.isHidden(entry.getPath().getName())
          && (entry.isFile() || hasFiles(entry.getPath(), storage))) {
        return true;
      }
    }
    return false;
  }
}
