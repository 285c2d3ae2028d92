/** The problems that a spec can have: their codes, examples and display. */
@NullMarked
@Unstable
package dev.lakespec.compiler.diagnostic;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
