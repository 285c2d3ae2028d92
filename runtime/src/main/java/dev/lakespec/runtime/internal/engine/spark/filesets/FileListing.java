package dev.lakespec.runtime.internal.engine.spark.filesets;

import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.names.Location;
import dev.lakespec.runtime.internal.engine.spark.files.FileShape;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.io.IOException;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;

/**
 * The files that a file set currently has.
 *
 * @param files keyed by their paths relative to the folder
 */
public record FileListing(FileSource set, Path folder, SortedMap<String, FileStatus> files) {
  public static FileListing of(FileSource set, SparkStatements spark) throws IOException {
    Path folder = spark.qualified(set.path());
    GlobFilter glob = new GlobFilter(set.options().getOrDefault("pathGlobFilter", "*"));
    // Without recursion, Spark still looks into folders that are named like partitions.
    boolean recursive =
        !set.partitions().isEmpty()
            || !"false".equalsIgnoreCase(set.options().get("recursiveFileLookup"));
    SortedMap<String, FileStatus> files =
        spark.opensDirectly(set.path())
            ? new Folders(spark).filesIn(folder, FileShape::isHidden)
            : ReaderListing.of(folder, spark).orElseGet(TreeMap::new);
    files
        .entrySet()
        .removeIf(
            file ->
                !glob.accept(file.getValue().getPath())
                    || (!recursive && !file.getKey().matches("([^/]*=[^/]*/)*[^/]*")));
    return new FileListing(set, folder, files);
  }

  /** Whether at least one of the files is not empty. */
  boolean hasContent() {
    return files.values().stream().anyMatch(file -> file.getLen() > 0);
  }

  /** A file's path as the spec would write it, which stays the same when the project moves. */
  public String nameOf(String pathFromFolder) {
    return Location.written(set.path()) + "/" + pathFromFolder;
  }

  /**
   * Text that changes when a file does. An object store's times are in whole seconds, so its tag is
   * taken too.
   */
  public static String stateOf(FileStatus file) {
    return file.getLen()
        + " "
        + file.getModificationTime()
        + (file instanceof EtagSource tagged ? " " + tagged.getEtag() : "");
  }
}
