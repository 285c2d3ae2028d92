/** What {@code erase} and {@code maintain} execute. */
@NullMarked
@Unstable
package dev.lakespec.program.upkeep;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
