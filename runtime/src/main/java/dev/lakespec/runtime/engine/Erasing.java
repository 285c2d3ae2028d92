package dev.lakespec.runtime.engine;

import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.upkeep.Erasure;
import java.util.List;
import java.util.Optional;

/**
 * An erasure in progress. Until it is closed, the view {@link Erasure#VALUES} holds the values to
 * erase, and the user metadata of every commit says that an erasure made it.
 */
public interface Erasing extends AutoCloseable {
  /**
   * Advances a stream's checkpoint past the erasure's commits to {@code source}. Returns false if
   * the stream has not yet read rows that were committed before them.
   */
  boolean passOver(String checkpoint, ObjectName source);

  /** Describes where the table's Delta log still holds an erased value, if it does. */
  Optional<String> traceInLog(Erasure.Cleaning table);

  /** Returns the Delta folders that this lake once used and that no longer belong to a table. */
  List<String> abandonedFolders(Erasure.InUse inUse, LakeAddress address);

  @Override
  void close();
}
