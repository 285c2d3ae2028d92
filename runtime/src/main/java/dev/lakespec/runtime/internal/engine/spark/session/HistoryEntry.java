package dev.lakespec.runtime.internal.engine.spark.session;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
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
  private static final Pattern BATCH =
      Pattern.compile("lakespec batch (\\d+) of stream (\\S+)(?: for the flow (\\S+))?");

  /** The session setting whose value labels each commit. */
  public static final String LABEL_SETTING = "spark.databricks.delta.commitInfo.userMetadata";

  /** The label of an erasure's commits. */
  public static final String ERASURE = "lakespec erasure";

  /** The start of the label of a replay's writes. The replay's id follows. */
  public static final String REPLAY = "lakespec replay ";

  private static final Pattern REWIND =
      Pattern.compile("lakespec restore to version (\\d+)(, repeating version \\d+)?");

  private static final Pattern KEEPS_ROWS =
      Pattern.compile(
          "OPTIMIZE|REORG|VACUUM.*|(UN)?SET TBLPROPERTIES|(ADD|DROP) CONSTRAINT|CLUSTER BY|COMPUTE STATS|UPGRADE PROTOCOL|DROP FEATURE");

  /** Whether the commit certainly leaves the table's rows and columns as they are. */
  public boolean keepsRows() {
    return KEEPS_ROWS.matcher(operation).matches();
  }

  /**
   * Whether the commit adds, changes or deletes some rows, as opposed to replacing all of them or
   * changing the columns.
   */
  public boolean changesSomeRows() {
    return operation.matches("WRITE|STREAMING UPDATE|COPY INTO|MERGE|UPDATE|DELETE")
        && !overwrites()
        && (!label.startsWith("lakespec ")
            || isBatch()
            || label.startsWith(COMPUTED)
            || label.startsWith(REPLAY));
  }

  /**
   * The start of the label of a recomputed entity's commits. The rest says what the rows were
   * computed from.
   */
  public static final String COMPUTED = "lakespec computed from ";

  private boolean overwrites() {
    return parameter("mode").equals("Overwrite") && parameter("predicate").matches("(?i)|true");
  }

  /** Returns the user metadata for the commits that write one batch of a stream. */
  public static String labelOf(String stream, String flow, long batch) {
    return "lakespec batch "
        + batch
        + " of stream "
        + stream
        + (flow.isEmpty() ? "" : " for the flow " + flow);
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

  /**
   * Whether this commit wrote a batch for a flow of this name. The entity's own query has the empty
   * name.
   */
  public boolean isBatchFor(String flow) {
    Matcher batch = BATCH.matcher(label);
    return batch.matches() && flow.equals(requireNonNullElse(batch.group(3), ""));
  }

  /**
   * The label of the commits with which {@code lakespec restore} takes a table back to a version.
   */
  public static String labelOfRewind(long version) {
    return "lakespec restore to version " + version;
  }

  /** Whether {@code lakespec restore} made the commit. */
  public boolean isRewind() {
    return REWIND.matcher(label).matches();
  }

  /**
   * A table's history, oldest first, without the commits of {@code lakespec restore} and those that
   * they undid.
   */
  public static List<HistoryEntry> inEffect(List<HistoryEntry> commits) {
    Deque<HistoryEntry> kept = new ArrayDeque<>();
    long latest = Long.MAX_VALUE;
    for (int at = commits.size() - 1; at >= 0; at--) {
      HistoryEntry commit = commits.get(at);
      Matcher rewind = REWIND.matcher(commit.label);
      if (commit.version <= latest && rewind.matches()) {
        latest = Long.parseLong(rewind.group(1));
      } else if (commit.version <= latest) {
        kept.addFirst(commit);
      }
    }
    return List.copyOf(kept);
  }

  /** Whether the commit threw all rows away, whoever made it. */
  public boolean discardsRows() {
    return overwrites()
        || (operation.equals("DELETE") && parameter("predicate").matches("(?i)|true"));
  }

  /** Whether the commit only compacts or cleans files. */
  public boolean isUpkeep() {
    return operation.matches("OPTIMIZE|REORG|VACUUM.*|COMPUTE STATS");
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
    return (!label.startsWith("lakespec ") || label.startsWith(COMPUTED))
        && (operation.matches(".*REPLACE TABLE.*|CLONE|TRUNCATE") || overwrites());
  }

  /**
   * Returns a parameter without the quotes and brackets of JSON, in which the log stores some
   * values.
   */
  private String parameter(String name) {
    return requireNonNullElse(parameters.get(name), "").replaceAll("[\\[\\]\"\\\\]", "");
  }
}
