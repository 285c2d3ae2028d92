package dev.lakespec.runtime.engine;

import dev.lakespec.program.names.ObjectName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of an engine that changes tables and folders in ways that SQL cannot. */
public interface Migrator {
  /**
   * Deletes the empty folder that an interrupted {@code CREATE} of this managed table left behind,
   * if there is such a folder.
   */
  void deleteFolderOfInterruptedCreate(ObjectName table);

  /**
   * Replaces a table's definition and rows in one commit.
   *
   * @param definition an empty table whose definition is copied
   * @param rows the query that returns the new rows
   */
  void rewrite(ObjectName table, ObjectName definition, String rows);

  /**
   * Returns the phases of a relocation, to be run in order. After a crash, it is safe to run all of
   * them again.
   */
  List<Runnable> relocation(
      ObjectName table, ObjectName newName, @Nullable String location, boolean withHistory);

  /** Moves a folder. Does nothing if {@code from} no longer exists. */
  void moveFolder(String from, String to);

  /**
   * Records folders in the file {@code list}, before their tables are moved or dropped. A later
   * erasure checks the recorded folders for data that was left behind.
   */
  void noteFolders(String list, List<String> locations);
}
