/** Locks and opens a lake, and plans, applies and runs against it. */
@NullMarked
package dev.lakespec.runtime.internal.lake;

import org.jspecify.annotations.NullMarked;
