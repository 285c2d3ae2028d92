package dev.lakespec.program.stored;

import dev.lakespec.program.load.Definition;
import dev.lakespec.program.load.Job;
import java.util.List;

/**
 * A job and the definitions of its objects, as {@link JobWriter} puts them into the generated files
 * and {@link JobReader} reads them back. The manifest holds no SQL, only references to the files,
 * so what runs is what was reviewed.
 */
public record StoredJob(List<Definition> definitions, Job job) {
  /**
   * The format that {@link JobWriter} writes. {@link JobFormat} describes each format that can be
   * read.
   */
  public static final int FORMAT = 2;
}
