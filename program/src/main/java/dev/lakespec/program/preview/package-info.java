/** What `show` and `sql` ask of a lake, without changing it. */
@NullMarked
@Unstable
package dev.lakespec.program.preview;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
