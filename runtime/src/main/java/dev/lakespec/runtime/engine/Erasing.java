package dev.lakespec.runtime.engine;

import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.upkeep.Erasure;
import java.util.List;
import java.util.Optional;

/**
 * An erasure in progress. While it is open, the view {@link Erasure#VALUES} holds the values, and
 * every commit is labelled as the erasure's.
 */
public interface Erasing extends AutoCloseable {
  /**
   * Moves a stream past the erasure's commits. Returns false if rows that it has not read lie
   * before them.
   */
  boolean passOver(String checkpoint, ObjectName source);

  /** How the table's Delta log holds a value, if it does. */
  Optional<String> traceInLog(Erasure.Cleaning table);

  /** The Delta folders that this lake once used, and that no table lies in any more. */
  List<String> abandonedFolders(Erasure.InUse inUse, LakeAddress address);

  @Override
  void close();
}
