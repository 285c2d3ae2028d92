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
  VIEW("a view");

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
