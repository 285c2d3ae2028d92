/** Types and columns, as the model and the catalog both describe them. */
@NullMarked
@Unstable
package dev.lakespec.program.types;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
