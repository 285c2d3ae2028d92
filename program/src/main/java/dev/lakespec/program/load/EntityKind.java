package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;

/** What an entity is, which also says where its rows come from. */
@Unstable
public enum EntityKind {
  FILES("a file set"),
  WRITTEN_BY_OTHERS("a table with no query"),
  RECOMPUTED("recomputed whole"),
  /**
   * Each run takes only what is new: the rows of a stream, or the snapshots above the last one
   * taken.
   */
  STREAMED("streamed"),
  VIEW("a view"),
  /**
   * It stores nothing, and sends the rows of a stream out of the lake. Its layer is {@link #SINKS}.
   */
  SINK("a sink");

  /** What stands before the name of a sink, in place of a layer. */
  public static final String SINKS = "sink";

  private final String phrase;

  EntityKind(String phrase) {
    this.phrase = phrase;
  }

  /** Completes "the entity is ...". */
  public String phrase() {
    return phrase;
  }

  public boolean isLoaded() {
    return this == RECOMPUTED || this == STREAMED;
  }

  public boolean isTable() {
    return isLoaded() || this == WRITTEN_BY_OTHERS;
  }
}
