/** The physical objects of one environment, whether a spec asks for them or a lake has them. */
@NullMarked
@Unstable
package dev.lakespec.program.catalog;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
