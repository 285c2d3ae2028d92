/**
 * The migrations that SQL cannot express: a rewrite in one commit, a relocation, a moved
 * checkpoint.
 */
@NullMarked
package dev.lakespec.runtime.internal.engine.spark.migrate;

import org.jspecify.annotations.NullMarked;
