/** Follows each value of an analyzed query back to the columns that it comes from. */
@NullMarked
package dev.lakespec.compiler.internal.semantics.lineage;

import org.jspecify.annotations.NullMarked;
