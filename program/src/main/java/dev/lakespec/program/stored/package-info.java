/** The job as the generated files hold it. Each file form is written and read here. */
@NullMarked
@Unstable
package dev.lakespec.program.stored;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
