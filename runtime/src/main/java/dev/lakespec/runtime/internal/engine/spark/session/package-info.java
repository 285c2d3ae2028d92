/** Runs SQL on a Spark session and reaches its storage, through Spark's public API. */
@NullMarked
package dev.lakespec.runtime.internal.engine.spark.session;

import org.jspecify.annotations.NullMarked;
