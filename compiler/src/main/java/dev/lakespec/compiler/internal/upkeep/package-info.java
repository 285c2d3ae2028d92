/** The statements of {@code erase} and {@code maintain}. */
@NullMarked
package dev.lakespec.compiler.internal.upkeep;

import org.jspecify.annotations.NullMarked;
