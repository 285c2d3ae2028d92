/** Loads that have no checkpoint: whole, in part, or not at all if nothing has changed. */
@NullMarked
package dev.lakespec.runtime.internal.engine.spark.recompute;

import org.jspecify.annotations.NullMarked;
