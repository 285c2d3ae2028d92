/**
 * Makes shallow clones of another environment's tables, and compares rows with that environment's.
 */
@NullMarked
package dev.lakespec.runtime.internal.clone;

import org.jspecify.annotations.NullMarked;
