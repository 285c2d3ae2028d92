package dev.lakespec.runtime.internal.engine.spark.rewind;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.lakespec.program.catalog.StreamState;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Refusal;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.engine.Rewind;
import dev.lakespec.runtime.engine.Rewinder;
import dev.lakespec.runtime.engine.TableVersion;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaInternals;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaVersions;
import dev.lakespec.runtime.internal.engine.spark.delta.SparkMetastore;
import dev.lakespec.runtime.internal.engine.spark.migrate.StreamOffsets;
import dev.lakespec.runtime.internal.engine.spark.session.HistoryEntry;
import dev.lakespec.runtime.internal.engine.spark.stream.CheckpointFiles;
import dev.lakespec.runtime.internal.engine.spark.stream.DeltaOffset;
import dev.lakespec.runtime.internal.engine.spark.stream.StreamedTopics;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.fs.Path;

/**
 * Finds what stands in the way of a restore, in the tables' logs, their files and the checkpoints.
 */
final class RewindCheck {
  private final Rewinding restore;
  private final SparkMetastore metastore;
  private final List<Refusal> refusals = new ArrayList<>();
  private final SortedSet<String> gone = new TreeSet<>();

  RewindCheck(Rewinding restore) {
    this.restore = restore;
    this.metastore = restore.metastore;
  }

  Rewinder.Obstacles run() throws IOException {
    for (Rewind rewind : restore.rewinds) {
      TableVersion to = rewind.to();
      if (to != null && checkTable(rewind, to)) {
        checkStreams(rewind, to);
        checkSinks(rewind, to);
      }
      checkTopics(rewind);
    }
    return new Rewinder.Obstacles(List.copyOf(refusals), gone);
  }

  private void refuse(Rewind rewind, String why) {
    refusals.add(new Refusal(rewind.table(), why, Rewinder.OTHER_WAYS));
  }

  /** Returns whether the table can go back. */
  private boolean checkTable(Rewind rewind, TableVersion to) throws IOException {
    Retelling retelling = restore.changed.get(to.id());
    Optional<String> obstacle =
        restore.since(rewind.table(), to).stream()
                .anyMatch(commit -> commit.label().equals(HistoryEntry.ERASURE))
            ? Optional.of("a person has been erased from it since")
            : rewind.checkpoint() != null && !restore.checkpoints.containsKey(rewind.table())
                ? Optional.of("its checkpoint of that time is no longer kept")
                : retelling == null ? Optional.empty() : retelling.loss(restore.folders);
    obstacle.ifPresent(why -> refuse(rewind, why));
    return obstacle.isEmpty();
  }

  /** A sink goes on after the restore's commits, so it must have sent all rows that stay. */
  private void checkSinks(Rewind rewind, TableVersion to) throws IOException {
    for (Flow sink : restore.changed.containsKey(to.id()) ? rewind.sinks() : List.<Flow>of()) {
      if (new StreamOffsets(
              metastore,
              restore.qualified(requireNonNull(requireNonNull(sink.load()).checkpoint())))
          .hasUnsentRows(rewind.table(), to.version())) {
        refusals.add(
            new Refusal(
                rewind.table(),
                sink.entity()
                    + " has not sent all the rows that would stay, and could not send them afterwards",
                "run `lakespec run "
                    + sink.entity()
                    + "` first, which also sends the rows that are to be undone"));
      }
    }
  }

  private void checkTopics(Rewind rewind) throws IOException {
    Optional<String> folder = restore.checkpointNow(rewind.table());
    for (Inflow query : rewind.queries()) {
      if (folder.isEmpty() || query.load().topicReads().isEmpty()) {
        continue;
      }
      CheckpointFiles now = CheckpointFiles.at(restore.folders, restore.qualified(folder.get()));
      CheckpointFiles then =
          restore.checkpoints.getOrDefault(
              rewind.table(), new CheckpointFiles(restore.folders, new TreeMap<>()));
      List<String> position = then.positionOf(query.name());
      try {
        if (position.isEmpty() && !now.positionOf(query.name()).isEmpty()) {
          new StreamedTopics(metastore.spark(), query.load())
              .requireAllSince(now.noteOf(query.name()));
        } else if (!position.equals(now.positionOf(query.name()))) {
          new StreamedTopics(metastore.spark(), query.load())
              .requireAllAfter(then.noteOf(query.name()), position);
        }
      } catch (LakeFailure lost) {
        refusals.add(
            new Refusal(
                rewind.table(),
                "its stream could not go on afterwards: " + lost.getMessage(),
                String.valueOf(lost.hint())));
      }
    }
  }

  private void checkStreams(Rewind rewind, TableVersion to) throws IOException {
    CheckpointFiles then =
        restore.checkpoints.getOrDefault(
            rewind.table(), new CheckpointFiles(restore.folders, new TreeMap<>()));
    Optional<String> folder = restore.checkpointNow(rewind.table());
    CheckpointFiles now =
        folder.isEmpty()
            ? then
            : CheckpointFiles.at(restore.folders, restore.qualified(folder.get()));
    Table table = requireNonNull(restore.live.get(rewind.table()));
    List<String> sources =
        Lists.concat(
            StreamState.sourcesOf(table),
            metastore
                .delta(rewind.table())
                .definitionAt(to.version())
                .map(earlier -> StreamState.sourcesOf(table.withProperties(earlier.properties())))
                .orElse(List.of()));
    Set<String> loadedSince = now.loadedFiles(sources);
    loadedSince.removeAll(then.loadedFiles(sources));
    for (String file : loadedSince) {
      if (!restore.folders.exists(restore.qualified(file))) {
        gone.add(metastore.spark().shown(file));
      }
    }
    if (!loadedSince.isEmpty()
        && rewind.skippingExisting().stream()
            .anyMatch(query -> now.has(query) && !then.has(query))) {
      refuse(
          rewind,
          "its stream would start anew, and `includeExistingFiles = false` would then leave out the files that were loaded since");
    }
    List<DeltaOffset> offsetsNow = now.offsets();
    for (DeltaOffset offset : then.offsets()) {
      if (restore.changed.containsKey(offset.tableId())) {
        checkNotAhead(rewind, offset);
      } else if (!offsetsNow.contains(offset)) {
        for (Table source : restore.live.values()) {
          if (sources.contains(source.name().toString())
              && metastore.logs().idOf(metastore.pathOf(source.name())).equals(offset.tableId())) {
            checkCanReadAgain(rewind, offset, source.name());
          }
        }
      }
    }
  }

  /**
   * A load that the history lacks, such as one by the runner, may have read rows that are to be
   * undone.
   */
  private void checkNotAhead(Rewind reader, DeltaOffset offset) {
    for (Rewind source : restore.rewinds) {
      TableVersion to = source.to();
      if (to != null
          && to.id().equals(offset.tableId())
          && metastore.delta(source.table()).commitsFrom(to.version() + 1).stream()
              .anyMatch(
                  commit ->
                      commit.isForStreams()
                          && (commit.version() < offset.version()
                              || (commit.version() == offset.version() && offset.index() >= 0)))) {
        refuse(
            reader,
            "it has read later rows of " + source.table() + ", in a load that the history lacks");
      }
    }
  }

  /** The stream goes back in a table that stays as it is. */
  private void checkCanReadAgain(Rewind reader, DeltaOffset offset, ObjectName source)
      throws IOException {
    DeltaInternals table = metastore.delta(source);
    List<DeltaInternals.Commit> unread =
        StreamOffsets.unread(offset, table).stream()
            .dropWhile(commit -> !commit.isForStreams())
            .toList();
    if (unread.isEmpty()) {
      return;
    }
    long first = unread.get(0).version();
    Optional<DeltaInternals.Definition> earlier = table.definitionAt(first);
    boolean isReplaced =
        table.historyFrom(first).stream()
            .anyMatch(commit -> commit.isRewind() || commit.isRestore() || commit.discardsRows());
    String why =
        earlier.isEmpty()
            ? "its log no longer has them"
            : isReplaced || unread.stream().anyMatch(DeltaInternals.Commit::erases)
                ? "it has been restored, refreshed or erased from since"
                : unread.stream()
                            .anyMatch(commit -> commit.properties() != null && commit.movesFiles())
                        || !columnsOf(table.definition()).containsAll(columnsOf(earlier.get()))
                    ? "its columns have changed since"
                    : lacksFiles(table, unread) ? "their files have been vacuumed" : null;
    if (why != null) {
      refusals.add(
          new Refusal(
              reader.table(),
              "it would read rows of " + source + " again, and " + why,
              "select the entity that it streams from too\n" + Rewinder.OTHER_WAYS));
    }
  }

  private static List<String> columnsOf(DeltaInternals.Definition definition) {
    return Arrays.stream(definition.schema().fields())
        .map(field -> field.name() + " " + field.dataType().catalogString())
        .toList();
  }

  private boolean lacksFiles(DeltaInternals table, List<DeltaInternals.Commit> unread)
      throws IOException {
    DeltaVersions versions = new DeltaVersions(metastore.spark().session(), table);
    Set<Path> needed =
        unread.stream()
            .filter(DeltaInternals.Commit::isForStreams)
            .flatMap(commit -> versions.filesAddedIn(commit.version()).stream())
            .collect(toCollection(HashSet::new));
    needed.removeAll(versions.currentFiles());
    for (Path file : needed) {
      if (!restore.folders.exists(file)) {
        return true;
      }
    }
    return false;
  }
}
