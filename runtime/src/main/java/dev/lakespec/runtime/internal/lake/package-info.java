/** An open lake: its lock, and planning and applying against it. */
@NullMarked
package dev.lakespec.runtime.internal.lake;

import org.jspecify.annotations.NullMarked;
