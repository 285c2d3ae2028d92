/** Executes a compiled environment on the Spark session that it is started in. */
@NullMarked
package dev.lakespec.runner;

import org.jspecify.annotations.NullMarked;
