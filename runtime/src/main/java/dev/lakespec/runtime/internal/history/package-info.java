/** Notes how each command found the lake, and takes the lake back to such a point. */
@NullMarked
package dev.lakespec.runtime.internal.history;

import org.jspecify.annotations.NullMarked;
