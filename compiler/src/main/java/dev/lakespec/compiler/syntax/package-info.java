/** The statements of a spec as they were written, with their places. */
@NullMarked
@Unstable
package dev.lakespec.compiler.syntax;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
