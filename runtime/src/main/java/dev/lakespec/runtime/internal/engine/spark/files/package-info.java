/** What executors run to read the files of a file set strictly. */
@NullMarked
package dev.lakespec.runtime.internal.engine.spark.files;

import org.jspecify.annotations.NullMarked;
