package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;
import java.util.List;

/**
 * How a load with {@code SNAPSHOT BY} finds its batches. Each batch has the rows of the query with
 * one value of the column.
 *
 * @param type the column's type, as SQL
 * @param files empty unless the snapshots come from file sets alone. A run then reads only the
 *     files of new snapshots
 */
@Unstable
public record Snapshots(String column, String type, List<InFiles> files) {
  /**
   * One file set that holds snapshots.
   *
   * @param sql the query of the file set's {@code view} for the {@code row_count} of each {@code
   *     snapshot} in each {@code file}
   */
  public record InFiles(String view, String sql) {}
}
