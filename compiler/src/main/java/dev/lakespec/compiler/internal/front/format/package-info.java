/** Formats a spec in the canonical style, for {@code lakespec fmt}. */
@NullMarked
package dev.lakespec.compiler.internal.front.format;

import org.jspecify.annotations.NullMarked;
