/**
 * Saves checkpoints, takes tables back to earlier versions, replays quarantined rows and makes
 * clones, on a Spark session that Lakespec started.
 */
@NullMarked
package dev.lakespec.runtime.internal.engine.spark.rewind;

import org.jspecify.annotations.NullMarked;
