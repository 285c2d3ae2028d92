package dev.lakespec.program.files;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the columns of a pipeline's file source in sample files. */
public interface SampleFiles {
  /**
   * Empty if the user has given no samples for this source.
   *
   * @param paths the source's path as the pipeline writes it, and its folder
   * @param options those of a file set, and {@code format} if it is known
   */
  Optional<Survey> of(List<String> paths, Map<String, String> options);
}
