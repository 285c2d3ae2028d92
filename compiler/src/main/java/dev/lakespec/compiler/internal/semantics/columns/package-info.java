/** Looks up the columns that a clause lists. */
@NullMarked
package dev.lakespec.compiler.internal.semantics.columns;

import org.jspecify.annotations.NullMarked;
