/** A compiled environment, as the runtime sees it. */
@NullMarked
@Unstable
package dev.lakespec.program.lake;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
