package dev.lakespec.runtime.internal.engine.spark.files;

import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.runtime.engine.Notices;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.spark.util.CollectionAccumulator;

/** What executors found to warn of in the files of one set, with one warning for a file. */
public record FileWarnings(
    EntityName files, CollectionAccumulator<LakeFailure> collected, Notices notices) {
  private static final int SHOWN = 5;

  /** One more than are shown, so that the driver can tell that there were more. */
  static final int MOST_OF_A_TASK = SHOWN + 1;

  /** Passes on the first few. Call it when the rows have been read. */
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
