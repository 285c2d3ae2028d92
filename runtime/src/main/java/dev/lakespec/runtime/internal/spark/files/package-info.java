/**
 * Reads the files of a file set, each by its own header, and never guesses. This code runs on
 * executors.
 */
@NullMarked
package dev.lakespec.runtime.internal.spark.files;

import org.jspecify.annotations.NullMarked;
