/** Lists, opens and copies the files of a file set, on the driver. */
@NullMarked
package dev.lakespec.runtime.internal.engine.spark.filesets;

import org.jspecify.annotations.NullMarked;
