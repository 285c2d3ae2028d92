package dev.lakespec.runtime.engine;

import java.util.List;
import java.util.Optional;

/**
 * The part of an engine that reads and writes the small files which Lakespec keeps beside a lake's
 * data.
 */
public interface StateFiles {
  boolean exists(String location);

  Optional<String> read(String location);

  /** Never leaves half of the text. */
  void write(String location, String text);

  /** The names of the files and folders directly in a folder, sorted. */
  List<String> namesIn(String folder);

  /** Deletes a file, or a folder with all that it holds. */
  void delete(String location);
}
