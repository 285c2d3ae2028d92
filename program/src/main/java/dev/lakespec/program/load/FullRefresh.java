package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;
import java.util.List;

/**
 * The statements that load a streamed entity again from the start. The table is marked first and
 * cleared last, so that a refresh which is cut short is asked for again.
 *
 * @param before marks the table, and the streamed entities that read it
 * @param firstBatch takes the place of the load's operations once, so that readers never see an
 *     empty table
 * @param withoutBatch empties the tables if the stream has no rows at all
 */
@Unstable
public record FullRefresh(
    List<String> before,
    List<BatchOperation> firstBatch,
    List<String> withoutBatch,
    List<String> after) {
  /** The property by which a table refuses a full refresh, as in DLT. */
  public static final String RESET_ALLOWED = "pipelines.reset.allowed";
}
