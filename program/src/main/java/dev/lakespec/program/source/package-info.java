/** Spec files, places in them, and names as they were written. */
@NullMarked
@Unstable
package dev.lakespec.program.source;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
