/** Unit tests, as the compiler hands them to the runtime, and their results. */
@NullMarked
@Unstable
package dev.lakespec.program.testing;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
