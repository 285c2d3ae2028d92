package dev.lakespec.runtime.internal.engine.spark.session;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One commit, as a table's history shows it.
 *
 * @param label its user metadata, or empty text
 * @param parameters those of its operation
 */
public record HistoryEntry(
    long version, String operation, String label, Map<String, String> parameters) {
  private static final Pattern BATCH = Pattern.compile("lakespec batch (\\d+) of stream (.+)");

  /** Returns the user metadata for the commits that write one batch of a stream. */
  public static String labelOf(String stream, long batch) {
    return "lakespec batch " + batch + " of stream " + stream;
  }

  /**
   * Returns the number of the batch that this commit wrote for the stream, or -1 if it wrote none.
   */
  public long batchOf(String stream) {
    Matcher batch = BATCH.matcher(label);
    return batch.matches() && batch.group(2).equals(stream) ? Long.parseLong(batch.group(1)) : -1;
  }

  public boolean isBatch() {
    return BATCH.matcher(label).matches();
  }

  public boolean isRestore() {
    return operation.equals("RESTORE");
  }

  /** Returns the version that a RESTORE went back to, or -1 if the RESTORE named a timestamp. */
  public long restoredVersion() {
    return parameter("version").matches("\\d+") ? Long.parseLong(parameter("version")) : -1;
  }

  /** Whether something other than Lakespec replaced all the rows. */
  public boolean replacesRows() {
    return !label.startsWith("lakespec ")
        && (operation.matches(".*REPLACE TABLE.*|CLONE|TRUNCATE")
            || (parameter("mode").equals("Overwrite")
                && parameter("predicate").matches("(?i)|true")));
  }

  /**
   * Returns a parameter without the quotes and brackets of JSON, in which the log stores some
   * values.
   */
  private String parameter(String name) {
    return requireNonNullElse(parameters.get(name), "").replaceAll("[\\[\\]\"\\\\]", "");
  }
}
