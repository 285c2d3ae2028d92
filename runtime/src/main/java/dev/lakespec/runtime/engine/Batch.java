package dev.lakespec.runtime.engine;

import dev.lakespec.program.result.Rows;

/** Where the statements of one batch run. */
public interface Batch {
  Rows execute(String sql);

  /**
   * Evaluates a query once, as a view for the rest of the batch. If an earlier run wrote a part of
   * this batch, the view has the rows that it had then.
   */
  void hold(String view, String sql);

  /**
   * Runs the query for the batch's counts. If an earlier run wrote a part of this batch, the result
   * is the one that it had then.
   */
  default Rows count(String sql) {
    return execute(sql);
  }

  /** Whether an earlier run wrote a part of this batch. */
  default boolean isResumed() {
    return false;
  }
}
