package dev.lakespec.compiler.internal.migrate.reshape;

/** What a change does to the streams that read the table. */
public enum Disruption {
  /** Rows that were written before the change cannot be streamed after it. */
  CUTS_OFF_OLD_ROWS,
  /**
   * Rows from before the change cannot be streamed, and any state that a stream built from the old
   * types is unusable.
   */
  CHANGES_TYPES,
  /** Stored rows are updated. A stream that reads the table cannot continue past that commit. */
  CHANGES_ROWS,
  /**
   * The table is replaced by a copy. The copy matches neither the table's own checkpoint nor the
   * checkpoints of its readers.
   */
  REPLACES,
  /**
   * The table's own checkpoint stays behind at the old location. Streams that read the table are
   * not affected.
   */
  STRANDS_CHECKPOINT
}
