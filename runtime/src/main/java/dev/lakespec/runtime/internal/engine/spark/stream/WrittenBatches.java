package dev.lakespec.runtime.internal.engine.spark.stream;

import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.runtime.internal.engine.spark.session.HistoryEntry;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What one table's Delta history says about the batches of a stream. The checkpoint knows only
 * which batches were sent to the table, and somebody may since have restored the table or the
 * checkpoint to an earlier state.
 */
public final class WrittenBatches {
  private final NavigableMap<Long, HistoryEntry> history = new TreeMap<>();
  private final String stream;
  private final @Nullable Landing recorded;

  /** The table version at which a batch was written, with the number of that batch. */
  public record Landing(long version, long batch) {}

  /**
   * Reads the commits of the stream with the id {@code stream}.
   *
   * @param recorded the last written batch that the checkpoint records, or null if it records none
   * @param commits the table's Delta history from that batch on
   */
  public WrittenBatches(String stream, @Nullable Landing recorded, List<HistoryEntry> commits) {
    this.stream = stream;
    this.recorded = recorded;
    HistoryEntry.inEffect(commits).forEach(commit -> history.put(commit.version(), commit));
  }

  public Optional<Landing> last() {
    return history.descendingMap().values().stream()
        .filter(commit -> commit.batchOf(stream) >= 0)
        .findFirst()
        .map(commit -> new Landing(commit.version(), commit.batchOf(stream)))
        .or(() -> Optional.ofNullable(recorded));
  }

  /** Fails unless the table has the stream's batches, and none after {@code lastBegun}. */
  void requireInStep(EntityName entity, String inflow, ObjectName table, long lastBegun) {
    if (recorded != null && !hasCommitOf(recorded)) {
      throw LakeFailure.needsRefresh(
          entity,
          table + " is behind its checkpoint, since its folder was replaced by an older one");
    }
    Landing last = last().orElse(null);
    if (last == null) {
      return;
    }
    List<HistoryEntry> later = List.copyOf(history.tailMap(last.version(), false).values());
    if (last.batch() > lastBegun || later.stream().anyMatch(commit -> commit.isBatchFor(inflow))) {
      throw LakeFailure.needsRefresh(
          entity,
          table + " is ahead of its checkpoint, since the checkpoint was replaced by an older one");
    }
    // The versions that have all the batches.
    NavigableSet<Long> completeVersions = new TreeSet<>(Set.of(last.version()));
    HistoryEntry cause = null;
    for (HistoryEntry commit : later) {
      if (commit.isRestore() || commit.replacesRows()) {
        cause =
            commit.isRestore() && completeVersions.contains(commit.restoredVersion())
                ? null
                : commit;
      }
      if (cause == null) {
        completeVersions.add(commit.version());
      }
    }
    if (cause != null) {
      throw new LakeFailure(
          table
              + " is behind its checkpoint, since version "
              + cause.version()
              + (cause.isRestore() ? " restored it to an earlier state" : " replaced its rows")
              + "; the stream would never load the missing rows again",
          "undo that with `lakespec sql 'RESTORE TABLE "
              + table.sql()
              + " TO VERSION AS OF "
              + completeVersions.last()
              + "'`, after which any stream that reads the table needs a full refresh; or load everything again with "
              + LakeFailure.refreshCommand(entity));
    }
  }

  /**
   * Whether the table has the commit that wrote a batch. Delta removes old commits from the log, so
   * the commit is assumed to exist if the history starts at a later version.
   */
  private boolean hasCommitOf(Landing landing) {
    HistoryEntry commit = history.get(landing.version());
    return commit == null ? !history.isEmpty() : commit.batchOf(stream) == landing.batch();
  }
}
