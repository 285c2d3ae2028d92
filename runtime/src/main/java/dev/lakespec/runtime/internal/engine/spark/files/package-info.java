/** Strict readers for the files of a file set. This code runs on Spark's executors. */
@NullMarked
package dev.lakespec.runtime.internal.engine.spark.files;

import org.jspecify.annotations.NullMarked;
