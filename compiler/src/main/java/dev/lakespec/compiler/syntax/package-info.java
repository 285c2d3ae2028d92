/** The syntax tree: the statements of a spec as they were written, with their source positions. */
@NullMarked
@Unstable
package dev.lakespec.compiler.syntax;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
