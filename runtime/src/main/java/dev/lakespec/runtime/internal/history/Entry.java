package dev.lakespec.runtime.internal.history;

import static java.util.stream.Collectors.toCollection;

import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.runtime.engine.TableVersion;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What the history says about one command that changed the lake. It is written before the first
 * change, and again with its {@code end}.
 *
 * @param time when the command began, in milliseconds
 * @param commit the git commit of the project, if it had one
 * @param tables each table that the command might change, as it was
 * @param definitions for an apply: each view and schema, as it was
 * @param inputs what each of those tables' entities read
 * @param log the run log as it was, if it existed
 * @param undoing set for a restore
 * @param end null if the command is still running, or was interrupted
 */
record Entry(
    int format,
    String id,
    Kind kind,
    long time,
    @Nullable String commit,
    Map<ObjectName, Found> tables,
    Map<ObjectName, Definition> definitions,
    Map<String, List<EntityName>> inputs,
    @Nullable TableVersion log,
    @Nullable Undoing undoing,
    @Nullable End end) {
  static final int FORMAT = 1;

  enum Kind {
    RUN,
    APPLY,
    REPLAY,
    RESTORE,
    ERASE,
    CLONE
  }

  /**
   * One table before the command.
   *
   * @param version null if the table did not exist
   * @param loaded whether Lakespec loads the table, as opposed to other programs
   * @param guarded whether it has a mask or a row filter
   * @param saved the key of its saved checkpoint
   * @param renames for each column that the command renames, its old name
   */
  record Found(
      EntityName entity,
      @Nullable TableVersion version,
      boolean loaded,
      boolean guarded,
      @Nullable String checkpoint,
      String saved,
      Map<String, String> renames) {}

  /**
   * A view or a schema before the command.
   *
   * @param entity null for a schema
   * @param sql the statements that make it so again; none for a view that did not exist
   */
  record Definition(@Nullable EntityName entity, List<String> sql) {}

  /**
   * {@code before} is the id of the first command that a restore undoes, and {@code command} is the
   * restore itself.
   */
  record Undoing(String before, String command) {}

  /**
   * @param tables those of the entry's tables that exist afterwards
   * @param rows how many rows each entity got, quarantined ones included
   * @param assertions whether each assertion that was checked held
   */
  record End(
      boolean failed,
      Map<ObjectName, TableVersion> tables,
      Map<String, Long> rows,
      Map<String, Boolean> assertions) {}

  Entry with(Map<ObjectName, Found> newTables, @Nullable End newEnd) {
    return new Entry(
        format, id, kind, time, commit, newTables, definitions, inputs, log, undoing, newEnd);
  }

  /** The entities whose tables the command changed or, if it was interrupted, may have changed. */
  SortedSet<EntityName> changed() {
    return tables.entrySet().stream()
        .filter(
            table ->
                end == null
                    || !Objects.equals(
                        table.getValue().version(), end.tables().get(table.getKey())))
        .map(table -> table.getValue().entity())
        .collect(toCollection(TreeSet::new));
  }
}
