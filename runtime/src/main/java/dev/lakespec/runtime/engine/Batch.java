package dev.lakespec.runtime.engine;

import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.topics.Topics;

/** Runs the statements of one batch of a load. */
public interface Batch {
  Rows execute(String sql);

  /** Runs a statement that makes one commit. */
  default void write(String sql) {
    execute(sql);
  }

  /** Appends a query's rows to a topic. */
  default void send(String sql, Topics topic) {
    throw new IllegalStateException("only a stream feeds a sink");
  }

  /**
   * Evaluates a query once, and makes its rows available as a view for the rest of the batch. If an
   * earlier run wrote part of this batch, the view has the rows that were saved in that run.
   */
  void hold(String view, String sql);

  /**
   * Runs the query that counts the batch's rows. If an earlier run wrote part of this batch,
   * returns the counts that were saved in that run.
   */
  default Rows count(String sql) {
    return execute(sql);
  }

  /** Whether an earlier run wrote a part of this batch. */
  default boolean isResumed() {
    return false;
  }

  /** Whether the batch has only the rows of the changed values of {@code REFRESH BY}. */
  default boolean isPartial() {
    return false;
  }

  /** The name of the {@link Inflow} that the batch comes from. */
  default String inflow() {
    return Inflow.OWN_QUERY;
  }
}
