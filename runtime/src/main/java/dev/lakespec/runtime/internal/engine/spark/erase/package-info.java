/** The parts of an erasure that need more than SQL. */
@NullMarked
package dev.lakespec.runtime.internal.engine.spark.erase;

import org.jspecify.annotations.NullMarked;
