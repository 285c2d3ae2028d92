/** What one compile keeps for the next. It is only ever bytes here: the caller stores them. */
@NullMarked
package dev.lakespec.compiler.internal.memo;

import org.jspecify.annotations.NullMarked;
