/** What a statement gives back: rows, or a failure that the user can act on. */
@NullMarked
package dev.lakespec.program.result;

import org.jspecify.annotations.NullMarked;
