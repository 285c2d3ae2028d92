/** Runs loads on a session, and keeps each stream's checkpoint in step with its tables. */
@NullMarked
package dev.lakespec.runtime.internal.engine.spark.stream;

import org.jspecify.annotations.NullMarked;
