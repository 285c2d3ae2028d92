package dev.lakespec.runtime.internal.engine.spark.files;

import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.runtime.engine.Notices;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.spark.util.CollectionAccumulator;

/**
 * The warnings that executors collected about the files of one file set, at most one for each file.
 */
public record FileWarnings(
    EntityName files, CollectionAccumulator<LakeFailure> collected, Notices notices) {
  private static final int SHOWN = 5;

  /**
   * The most warnings that one Spark task collects. It is one more than are shown, so that the
   * driver can tell that some were left out.
   */
  static final int MAX_PER_TASK = SHOWN + 1;

  /** Reports the first few warnings. Call this after the rows have been read. */
  public void report() {
    // A file that was read twice has the same warning twice.
    SortedMap<String, LakeFailure> distinct = new TreeMap<>();
    collected.value().forEach(warning -> distinct.put(warning.getMessage(), warning));
    distinct.values().stream().limit(SHOWN).forEach(notices::warn);
    if (distinct.size() > SHOWN) {
      notices.warn(
          new LakeFailure(
              "more than these " + SHOWN + " files of " + files + " have such values", null));
    }
  }
}
