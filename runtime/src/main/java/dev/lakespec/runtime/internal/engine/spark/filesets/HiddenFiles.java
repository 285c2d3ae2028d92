package dev.lakespec.runtime.internal.engine.spark.filesets;

import dev.lakespec.program.catalog.Marks;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.jspecify.annotations.Nullable;

/**
 * Keeps given files out of Spark's listings. This is used for empty files: a stream counts every
 * file that it lists as loaded, even one that its writer has only just created.
 */
public final class HiddenFiles extends org.apache.hadoop.conf.Configured implements PathFilter {
  private static final String FILTER = "mapreduce.input.pathFilter.class";
  private static final String FILES = "lakespec.hiddenFiles";

  private @Nullable Set<String> hidden;

  /** Returns the session settings that hide these files. */
  public static Map<String, String> settings(List<Path> files) {
    return files.isEmpty()
        ? Map.of()
        : Map.of(
            FILTER,
            HiddenFiles.class.getName(),
            FILES,
            Marks.join(files.stream().map(Path::toString).toList()));
  }

  @Override
  public boolean accept(Path path) {
    if (hidden == null) {
      hidden = Set.copyOf(Marks.split(getConf().getRaw(FILES)));
    }
    return !hidden.contains(path.toString());
  }
}
