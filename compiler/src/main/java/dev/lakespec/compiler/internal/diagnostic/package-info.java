/** Mistakes in a spec, as values, and how they are shown. */
@NullMarked
package dev.lakespec.compiler.internal.diagnostic;

import org.jspecify.annotations.NullMarked;
