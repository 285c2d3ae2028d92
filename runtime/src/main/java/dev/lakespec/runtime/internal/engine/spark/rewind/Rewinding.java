package dev.lakespec.runtime.internal.engine.spark.rewind;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.PersonalMemory;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.engine.Rewind;
import dev.lakespec.runtime.engine.SavedCheckpoint;
import dev.lakespec.runtime.engine.TableVersion;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaInternals;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaVersions;
import dev.lakespec.runtime.internal.engine.spark.delta.SparkMetastore;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.HistoryEntry;
import dev.lakespec.runtime.internal.engine.spark.session.SparkErrors;
import dev.lakespec.runtime.internal.engine.spark.stream.CheckpointFiles;
import dev.lakespec.runtime.internal.engine.spark.stream.DeltaOffset;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** One restore: the tables that go back, and the checkpoints that they get. */
final class Rewinding {
  final SparkMetastore metastore;
  final Folders folders;
  final List<Rewind> rewinds;
  final Map<ObjectName, Table> live;

  /** A table is missing here if it had no checkpoint, or if what was saved of that is gone. */
  final Map<ObjectName, CheckpointFiles> checkpoints = new LinkedHashMap<>();

  /** The tables that have changed, by their ids. */
  final Map<String, Retelling> changed = new HashMap<>();

  Rewinding(SparkMetastore metastore, List<Rewind> rewinds, List<Table> live) throws IOException {
    this.metastore = metastore;
    this.folders = new Folders(metastore.spark());
    this.rewinds = rewinds;
    this.live = live.stream().collect(toMap(Table::name, table -> table));
    List<DeltaOffset> offsets = new ArrayList<>();
    for (Rewind rewind : rewinds) {
      SavedCheckpoint saved = rewind.saved();
      if (rewind.checkpoint() != null) {
        CheckpointFiles files =
            saved == null
                ? CheckpointFiles.at(folders, qualified(rewind.checkpoint()))
                : new CheckpointStore(folders, qualified(saved.store()))
                    .read(saved.key())
                    .orElse(null);
        if (files != null) {
          checkpoints.put(rewind.table(), files);
          offsets.addAll(files.offsets());
        }
      }
    }
    for (Rewind rewind : rewinds) {
      TableVersion to = rewind.to();
      if (to != null && !since(rewind.table(), to).stream().allMatch(HistoryEntry::isUpkeep)) {
        changed.put(
            to.id(),
            new Retelling(
                metastore.spark().session(),
                metastore.delta(rewind.table()),
                to.version(),
                offsets.stream().filter(offset -> offset.tableId().equals(to.id())).toList()));
      }
    }
  }

  Path qualified(String location) throws IOException {
    return metastore.spark().qualified(Location.of(Location.written(location)));
  }

  /**
   * The commits since a version. If the log has lost some, an entry of no known kind stands for
   * them.
   */
  List<HistoryEntry> since(ObjectName table, TableVersion version) {
    List<HistoryEntry> commits = metastore.delta(table).historyFrom(version.version() + 1);
    return commits.isEmpty() || commits.get(0).version() == version.version() + 1
        ? commits
        : Lists.plus(commits, new HistoryEntry(version.version() + 1, "", "", Map.of()));
  }

  /** Where a table's checkpoint lies now. */
  Optional<String> checkpointNow(ObjectName table) {
    return Optional.ofNullable(live.get(table)).map(found -> found.mark(Marks.CHECKPOINT));
  }

  /**
   * No checkpoint exists while the tables change, so that nothing can load into a table that is
   * half restored.
   */
  List<SparkErrors.Work> steps() {
    List<SparkErrors.Work> steps = new ArrayList<>(List.of(this::deleteCheckpoints));
    for (Rewind rewind : rewinds) {
      TableVersion to = rewind.to();
      if (to != null && changed.containsKey(to.id())) {
        steps.addAll(stepsOf(rewind, to, requireNonNull(changed.get(to.id()))));
      }
    }
    rewinds.stream()
        .filter(rewind -> checkpoints.containsKey(rewind.table()))
        .forEach(rewind -> steps.add(() -> putBackCheckpoint(rewind)));
    return steps;
  }

  private void deleteCheckpoints() throws IOException {
    for (Rewind rewind : rewinds) {
      for (String checkpoint :
          Stream.concat(
                  Stream.ofNullable(rewind.checkpoint()), checkpointNow(rewind.table()).stream())
              .toList()) {
        CheckpointFiles.delete(folders, qualified(checkpoint));
      }
    }
  }

  private List<SparkErrors.Work> stepsOf(Rewind rewind, TableVersion to, Retelling retelling) {
    DeltaInternals table = metastore.delta(rewind.table());
    DeltaVersions versions = retelling.versions();
    PersonalMemory known = PersonalMemory.read(table.definition().properties());
    UnaryOperator<Map<String, String>> remembering =
        properties -> {
          PersonalMemory memory =
              PersonalMemory.read(properties)
                  .despite(known, column -> rewind.earlierNames().getOrDefault(column, column));
          Map<String, String> all = new HashMap<>(properties);
          all.putAll(memory.isEmpty() ? Map.of() : memory.mark());
          return all;
        };
    String label = HistoryEntry.labelOfRewind(to.version());
    List<SparkErrors.Work> steps = new ArrayList<>();
    steps.add(
        () ->
            versions.goBackTo(
                retelling.base(),
                lastBatchesOf(versions, to.version(), table.version()),
                remembering,
                label));
    retelling.rest(versions, remembering, label).forEach(commit -> steps.add(commit::run));
    steps.add(() -> metastore.spark().session().catalog().refreshTable(rewind.table().sql()));
    return steps;
  }

  /** Delta skips a batch whose number it has seen, so it must forget those that are undone. */
  private Map<String, Long> lastBatchesOf(DeltaVersions table, long then, long now)
      throws IOException {
    Map<String, Long> batches = new TreeMap<>();
    for (CheckpointFiles checkpoint : checkpoints.values()) {
      for (String stream : checkpoint.streamIds()) {
        if (table.lastBatchAt(then, stream) != table.lastBatchAt(now, stream)) {
          batches.put(stream, table.lastBatchAt(then, stream));
        }
      }
    }
    return batches;
  }

  private void putBackCheckpoint(Rewind rewind) throws IOException {
    requireNonNull(checkpoints.get(rewind.table()))
        .copyTo(
            qualified(requireNonNull(rewind.checkpoint())), this::moved, (name, document) -> {});
  }

  private Optional<DeltaOffset.Move> moved(DeltaOffset offset) {
    return rewinds.stream()
        .filter(rewind -> rewind.to() != null && rewind.to().id().equals(offset.tableId()))
        .findFirst()
        .flatMap(
            source ->
                Optional.ofNullable(changed.get(offset.tableId()))
                    .map(
                        retelling ->
                            retelling.moved(
                                offset,
                                offset.tableId(),
                                metastore.delta(source.table()).version())));
  }
}
