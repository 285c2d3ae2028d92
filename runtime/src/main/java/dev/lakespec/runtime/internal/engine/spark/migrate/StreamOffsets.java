package dev.lakespec.runtime.internal.engine.spark.migrate;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaInternals;
import dev.lakespec.runtime.internal.engine.spark.delta.SparkMetastore;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.HistoryEntry;
import dev.lakespec.runtime.internal.engine.spark.stream.BatchLog;
import dev.lakespec.runtime.internal.engine.spark.stream.DeltaOffset;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/**
 * Reads and changes a stream's position in its Delta sources, which Spark's checkpoint holds. Delta
 * refuses to stream across a schema change even if no row is left unread, so this class advances
 * the stream past such a change. It does the same for an erasure's commits.
 */
public final class StreamOffsets {
  private final SparkMetastore metastore;
  private final Folders folders;
  private final BatchLog batches;

  public StreamOffsets(SparkMetastore metastore, Path checkpoint) throws IOException {
    this.metastore = metastore;
    this.folders = new Folders(metastore.spark());
    this.batches = new BatchLog(folders, checkpoint);
  }

  /** Returns the commits of a source that the stream has not read completely. */
  public List<DeltaInternals.Commit> unread(ObjectName source) throws IOException {
    String id = metastore.logs().idOf(metastore.pathOf(source));
    for (String line : batches.lines(batches.finished)) {
      DeltaOffset offset = offsetIn(line, id).orElse(null);
      if (offset != null) {
        return unread(offset, metastore.delta(source));
      }
    }
    return List.of();
  }

  /** Returns the commits of a table that a stream at this offset has not read completely. */
  public static List<DeltaInternals.Commit> unread(DeltaOffset offset, DeltaInternals table) {
    List<DeltaInternals.Commit> commits = new ArrayList<>(table.commitsFrom(offset.version()));
    // If the stream is still in its initial snapshot, or log cleanup has removed unread
    // commits, assume that there are unread rows and add a commit that stands for them.
    if (offset.isInSnapshot()
        || (!commits.isEmpty() && commits.get(0).version() > offset.version())) {
      commits.add(0, new DeltaInternals.Commit(offset.version(), 1, true, null, false, false));
    } else if (offset.index() >= 0
        && !commits.isEmpty()
        && offset.index() + 1 >= commits.get(0).changeFiles()) {
      // This commit has been read completely: the offset of a change feed points at a commit's
      // last file, and not past it.
      commits.remove(0);
    }
    return commits;
  }

  /**
   * Whether the stream has read all commits of a source. False for a table that the stream has
   * never read, such as a new table under an old name.
   */
  public boolean isAtEndOf(ObjectName source) throws IOException {
    String id = metastore.logs().idOf(metastore.pathOf(source));
    return batches.sources().stream().anyMatch(line -> offsetIn(line, id).isPresent())
        && unread(source).isEmpty();
  }

  /** Implements {@link SessionLoader.Tables#prepareSource}. */
  public Optional<String> prepare(ObjectName source, boolean readsFeed, boolean edited)
      throws IOException {
    boolean mayStartFeed = readsFeed && edited;
    // To a stream, a RESTORE that only brings files back looks like an append.
    if (!readsFeed && unread(source).stream().anyMatch(DeltaInternals.Commit::restoresFiles)) {
      return Optional.of(
          source + " was restored, and the rows that came back would be loaded twice");
    }
    DeltaInternals table = metastore.delta(source);
    String id = metastore.logs().idOf(metastore.pathOf(source));
    if (versionAfter(batches.finished, id) > table.version() + 1) {
      return Optional.of(
          "it has read commits that "
              + source
              + " no longer has, since that folder was replaced by an older one");
    }
    if (mayStartFeed && hasUnreadRowsBeforeFeed(source)) {
      return Optional.of(
          source + " has rows that were not loaded yet, and that its change feed lacks");
    }
    long lastStart = versionAfter(batches.finished - 1, id);
    if (mayStartFeed
        && lastStart >= 0
        && batches.unfinished() < 0
        && !table.hadChangeFeedAt(Math.min(lastStart, table.version()))) {
      // On a restart Spark asks for the last batch again, so that batch too must start at a version
      // that has the change feed.
      if (unread(source).isEmpty()) {
        table.setProperties(Map.of());
      }
      moveTo(batches.finished - 1, id, unread(source).get(0).version());
    }
    return passChangesOfShape(source)
        ? Optional.empty()
        : Optional.of(
            source + " was rewritten, or erased from, while it had rows that were not loaded yet");
  }

  /**
   * Whether a sink has yet to read rows that came up to a version, and that no restore has undone.
   */
  public boolean hasUnsentRows(ObjectName source, long upTo) throws IOException {
    List<DeltaInternals.Commit> unread =
        unread(source).stream()
            .filter(commit -> commit.isForStreams() && commit.version() <= upTo)
            .toList();
    if (unread.isEmpty()) {
      return false;
    }
    List<HistoryEntry> history = metastore.delta(source).historyFrom(unread.get(0).version());
    Set<Long> undone =
        history.stream().map(HistoryEntry::version).collect(toCollection(HashSet::new));
    HistoryEntry.inEffect(history).forEach(commit -> undone.remove(commit.version()));
    return unread.stream().anyMatch(commit -> !undone.contains(commit.version()));
  }

  /** Implements {@link SessionLoader.Tables#wasRefreshed}. */
  public boolean wasRefreshed(ObjectName source) throws IOException {
    List<DeltaInternals.Commit> unread = unread(source);
    return !unread.isEmpty()
        && HistoryEntry.inEffect(metastore.delta(source).historyFrom(unread.get(0).version()))
            .stream()
            .anyMatch(commit -> commit.isBatch() && commit.discardsRows());
  }

  /** Implements {@link SessionLoader.Tables#passRestores}. */
  public boolean passRestores(ObjectName source) throws IOException {
    List<DeltaInternals.Commit> unread = unread(source);
    long last =
        unread.isEmpty() || batches.unfinished() >= 0
            ? -1
            : metastore.delta(source).historyFrom(unread.get(0).version()).stream()
                .filter(HistoryEntry::isRewind)
                .mapToLong(HistoryEntry::version)
                .max()
                .orElse(-1);
    if (last < 0 || hasUnsentRows(source, last)) {
      return last < 0;
    }
    // A restore ends with an empty commit, at which the stream's last batch can start.
    String id = metastore.logs().idOf(metastore.pathOf(source));
    moveTo(batches.finished - 1, id, last);
    moveTo(batches.finished, id, last + 1);
    return true;
  }

  public boolean hasUnreadRowsBeforeFeed(ObjectName source) throws IOException {
    return unread(source).stream()
        .filter(DeltaInternals.Commit::isForStreams)
        .limit(1)
        .anyMatch(commit -> !metastore.delta(source).hadChangeFeedAt(commit.version()));
  }

  /** Returns the source version in the stream's offset after a batch, or -1 if there is none. */
  private long versionAfter(long batch, String id) throws IOException {
    return batches.lines(batch).stream()
        .flatMap(line -> offsetIn(line, id).stream())
        .mapToLong(DeltaOffset::version)
        .findFirst()
        .orElse(-1);
  }

  /**
   * Advances the stream past schema changes and erasures that have no unread rows before them.
   * Returns false if unread rows come before a rewrite or an erasure, which removed the files that
   * held those rows.
   */
  public boolean passChangesOfShape(ObjectName source) throws IOException {
    List<DeltaInternals.Commit> unread = unread(source);
    List<DeltaInternals.Commit> skippable =
        unread.stream().takeWhile(commit -> !commit.isForStreams()).toList();
    if (unread.stream()
        .skip(skippable.size())
        .anyMatch(
            commit ->
                commit.changesRows()
                    ? commit.erases()
                    : commit.properties() != null && commit.movesFiles())) {
      return false;
    }
    if (skippable.stream().anyMatch(commit -> commit.properties() != null || commit.changesRows())
        && batches.unfinished() < 0) {
      // On a restart Spark asks for the last batch again, so move that batch past the change too.
      String id = metastore.logs().idOf(metastore.pathOf(source));
      long last = Lists.last(skippable).version();
      boolean deletes = Lists.last(skippable).changesRows();
      if (deletes && skippable.size() == unread.size()) {
        // Add an empty commit, because the last batch must start at a version that exists.
        metastore.delta(source).setProperties(Map.of());
      }
      moveTo(batches.finished - 1, id, deletes ? last + 1 : last);
      moveTo(batches.finished, id, last + 1);
    }
    return true;
  }

  private void moveTo(long batch, String id, long version) throws IOException {
    List<String> lines = batches.lines(batch);
    if (!lines.isEmpty()) {
      folders.write(
          batches.offsets(batch),
          lines.stream()
              .map(
                  line ->
                      offsetIn(line, id)
                          .map(offset -> offset.atStartOf(version).line())
                          .orElse(line))
              .collect(joining("\n")));
    }
  }

  private static Optional<DeltaOffset> offsetIn(String line, String tableId) {
    return DeltaOffset.in(line).filter(offset -> offset.tableId().equals(tableId));
  }
}
