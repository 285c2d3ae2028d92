package dev.lakespec.compiler.internal.migrate.reshape;

/** What a change does to the streams that read the table. */
public enum Disruption {
  /** Rows that were written before the change cannot be streamed after it. */
  CUTS_OFF_OLD_ROWS,
  /** Old rows cannot be read, and state that was built from the old types is useless. */
  CHANGES_TYPES,
  /** Stored rows are updated, which no stream that reads them gets past. */
  CHANGES_ROWS,
  /**
   * The table is replaced by a copy, which neither its readers' checkpoints nor its own recognise.
   */
  REPLACES,
  /**
   * The table's own checkpoint stays behind in the old place. Streams that read the table go on.
   */
  STRANDS_CHECKPOINT
}
