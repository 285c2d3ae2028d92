package dev.lakespec.runtime.internal.engine;

/** Where the statements of one batch run. */
public interface Batch {
  Rows execute(String sql);

  /** Evaluates a query once, and keeps its rows as a view until the batch ends. */
  void keep(String view, String sql);
}
