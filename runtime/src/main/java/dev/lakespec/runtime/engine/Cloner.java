package dev.lakespec.runtime.engine;

import dev.lakespec.program.names.ObjectName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The part of an engine that clones tables by their folders, and gives the clones' streams the
 * positions of the originals'.
 */
public interface Cloner {
  /**
   * One table to clone.
   *
   * @param location null for a managed clone
   * @param original the folder of the table that is cloned
   * @param isStreamed whether a stream writes the original, which must then agree with that
   *     stream's checkpoint
   * @param checkpoints the original's checkpoint and the clone's; null if the table has none
   */
  record Wanted(
      ObjectName table,
      @Nullable String location,
      String original,
      boolean isStreamed,
      @Nullable Pair checkpoints,
      UnaryOperator<Map<String, String>> properties) {}

  /** A location of the original lake, and the one that stands for it in the clone's. */
  record Pair(String original, String copy) {}

  /**
   * Clones of the tables as they were at one moment.
   *
   * @param versions that of each clone's original
   */
  record Prepared(Map<ObjectName, TableVersion> versions, List<Runnable> steps) {}

  /** The properties of the Delta table in a folder, if there is one. */
  Optional<Map<String, String>> propertiesIn(String folder);

  /**
   * Changes nothing. Fails if the originals are being loaded.
   *
   * @param folders those of the file sets, as a spec writes them
   */
  Prepared prepareClones(List<Wanted> tables, List<Pair> folders);

  /** Copies a folder, with the times of its files. */
  void copyFiles(Pair locations);

  /**
   * Whether a table no longer has all the files of this version, which {@code VACUUM} may then
   * delete.
   */
  boolean hasLeft(ObjectName table, long version);
}
