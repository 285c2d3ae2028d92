package dev.lakespec.program.stored;

import dev.lakespec.program.load.Definition;
import dev.lakespec.program.load.Job;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job and the definitions of its objects, as {@link JobWriter} puts them into the generated files
 * and {@link JobReader} reads them back. The manifest holds no SQL, only references to the files,
 * so what runs is what was reviewed.
 */
public record StoredJob(List<Definition> definitions, Job job, Storage storage) {
  /**
   * How the runner treats the lake's storage.
   *
   * @param lease the folder in which it takes the lake's lease; null if it takes none
   * @param readersOnly whether only Spark's readers and writers reach storage outside volumes
   */
  public record Storage(@Nullable String lease, boolean readersOnly) {}

  /**
   * The format that {@link JobWriter} writes. {@link JobFormat} describes each format that can be
   * read.
   */
  public static final int FORMAT = 3;

  /**
   * Format 3 only adds topics and sinks. A job without them keeps this format, which older runners
   * read.
   */
  static final int FORMAT_WITHOUT_KAFKA = 2;
}
