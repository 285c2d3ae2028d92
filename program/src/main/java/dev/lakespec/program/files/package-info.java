/** File sets as a load reads or copies them. */
@NullMarked
@Unstable
package dev.lakespec.program.files;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
