/** The compiler's threads. */
@NullMarked
@Unstable
package dev.lakespec.compiler.threads;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
