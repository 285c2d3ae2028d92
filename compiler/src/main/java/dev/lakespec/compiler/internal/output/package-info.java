/** The files that {@code compile} writes for every target. */
@NullMarked
package dev.lakespec.compiler.internal.output;

import org.jspecify.annotations.NullMarked;
