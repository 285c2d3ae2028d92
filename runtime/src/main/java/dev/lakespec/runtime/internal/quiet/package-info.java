/**
 * Sees that a lake on this machine has nothing new to load, and records such a run, without
 * starting Spark.
 */
@NullMarked
package dev.lakespec.runtime.internal.quiet;

import org.jspecify.annotations.NullMarked;
