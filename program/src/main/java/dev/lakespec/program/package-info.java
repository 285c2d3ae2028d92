/** What the compiler writes and the runtime executes. Nothing here needs Spark or ANTLR. */
@NullMarked
package dev.lakespec.program;

import org.jspecify.annotations.NullMarked;
