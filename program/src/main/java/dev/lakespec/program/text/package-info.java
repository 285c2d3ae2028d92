/** Plain text: how it is displayed, digested, suggested and written as JSON. */
@NullMarked
@Unstable
package dev.lakespec.program.text;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
