/** The files that {@code compile} writes, as values. */
@NullMarked
package dev.lakespec.compiler.internal.output;

import org.jspecify.annotations.NullMarked;
