/** Reads Delta logs and Spark's metastore directly, which only Spark's driver can. */
@NullMarked
package dev.lakespec.runtime.internal.engine.spark.delta;

import org.jspecify.annotations.NullMarked;
