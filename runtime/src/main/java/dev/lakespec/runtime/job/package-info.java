/**
 * Runs the generated files of an environment on a Spark session that somebody else started. It uses
 * neither the compiler nor Spark's internals.
 */
@NullMarked
@Unstable
package dev.lakespec.runtime.job;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
