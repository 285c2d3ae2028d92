/**
 * Runs unit tests on tables in memory. Spark analyzes and evaluates each generated statement, and
 * this package keeps the rows.
 */
@NullMarked
package dev.lakespec.runtime.internal.engine.spark.sandbox;

import org.jspecify.annotations.NullMarked;
