/** Gives a spec its one format, for {@code lakespec fmt}. */
@NullMarked
package dev.lakespec.compiler.internal.front.format;

import org.jspecify.annotations.NullMarked;
