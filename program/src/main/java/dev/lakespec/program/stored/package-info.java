/** Writes a job to the generated files, and reads it back. */
@NullMarked
@Unstable
package dev.lakespec.program.stored;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
