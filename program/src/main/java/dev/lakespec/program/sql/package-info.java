/**
 * SQL as text: its tokens, its quoting, its formatting, and the comments that the runtime obeys.
 */
@NullMarked
@Unstable
package dev.lakespec.program.sql;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
