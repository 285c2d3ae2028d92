package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;
import java.util.List;

/**
 * The statements that load a streamed entity again from the start. They set the mark {@code
 * lakespec.refresh} first and remove it last, so that after an interrupted refresh the next run
 * asks for the refresh again.
 *
 * @param before sets that mark on the table, and on the streamed entities that read it
 * @param firstBatch replaces the load's operations for the first batch. It overwrites the old rows,
 *     so that readers never see an empty table. It is empty for an entity with flows, whose tables
 *     are emptied {@code before}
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

  /** That of a sink, which has no table to mark or to empty. */
  public static final FullRefresh OF_SINK =
      new FullRefresh(List.of(), List.of(), List.of(), List.of());
}
