package dev.lakespec.runtime.engine;

import dev.lakespec.program.names.ObjectName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of an engine that changes tables and folders in ways that SQL cannot. */
public interface Migrator {
  /**
   * Deletes the empty folder that a killed {@code CREATE} of this managed table left, if there is
   * one.
   */
  void deleteFolderOfInterruptedCreate(ObjectName table);

  /** Gives a table the definition of an empty table and the rows of a query, in one commit. */
  void rewrite(ObjectName table, ObjectName definition, String rows);

  /** The phases of a relocation, to be run in order. After a crash they may all be run again. */
  List<Runnable> relocation(
      ObjectName table, ObjectName newName, @Nullable String location, boolean withHistory);

  /** Does nothing if {@code from} is gone already. */
  void moveFolder(String from, String to);

  /**
   * Adds folders to the list in a file, before tables leave them. An erasure looks there for what
   * was left behind.
   */
  void noteFolders(String list, List<String> locations);
}
