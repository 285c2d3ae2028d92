/** What the runtime needs of an engine. An engine offers only the parts that it can do. */
@NullMarked
@Unstable
package dev.lakespec.runtime.engine;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
