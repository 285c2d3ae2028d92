package dev.lakespec.runtime.internal.run;

import dev.lakespec.program.names.EntityName;
import dev.lakespec.runtime.report.Outcome;

/**
 * How one pass over the entities differs from that of a plain run. The methods do nothing unless
 * the run is continuous.
 */
interface Round {
  Round ONLY = new Round() {};

  /** Whether no further batch is to begin. */
  default boolean isStopped() {
    return false;
  }

  /** Whether an entity failed in an earlier round, and is not to be tried yet. */
  default boolean waits(EntityName entity) {
    return false;
  }

  /** Hears of each batch that has been written, with its own counts. */
  default void wrote(Outcome batch) {}

  /** Whether an entity's keys may have another verdict than they last had. */
  default boolean mayHaveChanged(EntityName entity) {
    return true;
  }
}
