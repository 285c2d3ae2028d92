package dev.lakespec.runtime.engine;

import dev.lakespec.program.files.FileCopy;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.result.Rows;
import java.util.List;
import java.util.function.Consumer;

/** The part of an engine that reads streams, file sets and the histories of tables. */
public interface Sources {
  /**
   * Calls {@code eachBatch} for each batch of rows that are new since the load's checkpoint.
   *
   * @param fromStart whether to discard the checkpoint first, and so read the sources from the
   *     start
   * @return the number of rows that a watermark dropped as late
   */
  long loadStream(Flow flow, boolean fromStart, Consumer<Batch> eachBatch, Notices notices);

  /**
   * Recomputes as much of an entity as the changes to its inputs call for. It calls {@code batch}
   * once, or not at all if nothing has changed.
   *
   * @param fromStart whether to recompute all rows in any case
   */
  void loadChanges(Flow flow, boolean fromStart, Consumer<Batch> batch, Notices notices);

  /** Fails if a full refresh would need records that the entity's topics no longer have. */
  void requireRefreshable(Flow flow);

  /**
   * Moves a sink past the new rows of its sources without sending any. What {@code query} makes of
   * those rows is kept in the sink's checkpoint, for its next run to send.
   */
  void holdBack(Flow sink, String query);

  /** Runs a query that reads file sets, and whose result is small. */
  Rows query(BoundQuery query, Notices notices);

  /**
   * Creates the views of file sets. The result drops them, and reports the warnings about their
   * files.
   */
  Runnable open(List<FileSource> files, Notices notices);

  /** Carries out a {@code COPY FROM}, and returns the number of new files that it copied. */
  int copy(FileCopy copy, Notices notices);
}
