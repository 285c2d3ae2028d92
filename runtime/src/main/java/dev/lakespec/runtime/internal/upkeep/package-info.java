/** Carries out {@code erase} and {@code maintain}. */
@NullMarked
package dev.lakespec.runtime.internal.upkeep;

import org.jspecify.annotations.NullMarked;
