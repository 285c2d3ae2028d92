/** Starts an embedded Spark session, and offers it as an engine. */
@NullMarked
package dev.lakespec.runtime.internal.engine.spark;

import org.jspecify.annotations.NullMarked;
