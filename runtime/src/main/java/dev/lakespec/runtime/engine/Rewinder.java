package dev.lakespec.runtime.engine;

import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Refusal;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;

/** The part of an engine that notes how tables and checkpoints are, and puts them back. */
public interface Rewinder {
  /** The hint for a table that cannot go back. */
  String OTHER_WAYS =
      "restore to before a later run, or select other entities; or load everything again with `lakespec run --full-refresh --allow data-loss`";

  StateFiles files();

  /** The latest version of each of these tables that the catalog has. */
  Map<ObjectName, TableVersion> versionsOf(Collection<ObjectName> tables);

  /** The latest version of the table in a folder. */
  TableVersion versionAt(String folder);

  /** The properties that a table had at a version, if its log still has that version. */
  Optional<Map<String, String>> propertiesAt(TableVersion version);

  /** How long a table's log keeps a version. */
  Duration retentionOf(ObjectName table);

  /** The later versions of a table that changed rows, and that carry no label of Lakespec's. */
  List<Long> unlabelledChanges(ObjectName table, long after);

  /**
   * Saves a checkpoint, and those of the flows beside it. Only the files that the store lacks are
   * copied.
   */
  SavedCheckpoint save(String checkpoint, String store);

  /** Deletes all from a store but what these keys need. */
  void keepOnly(String store, Set<String> keys);

  /**
   * Whether a saved checkpoint had loaded any of these files, as {@link Notices#warnOfChangedFiles}
   * names them. Empty if it is gone.
   */
  Optional<Boolean> hadLoaded(SavedCheckpoint saved, Table table, List<String> files);

  /**
   * What stands in the way of going back.
   *
   * @param goneFiles the files that were loaded since and no longer exist, as messages show them
   */
  record Obstacles(List<Refusal> refusals, SortedSet<String> goneFiles) {}

  /** Changes nothing. {@code live} are all the lake's tables. */
  Obstacles obstaclesTo(List<Rewind> rewinds, List<Table> live);

  /**
   * The steps that go back, to be run in order. After a crash, it is safe to ask for them again and
   * to run them all.
   */
  List<Runnable> stepsOf(List<Rewind> rewinds, List<Table> live);
}
