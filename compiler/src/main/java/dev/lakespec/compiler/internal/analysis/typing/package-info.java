/** Resolves and types queries and expressions with Spark's own analyzer. */
@NullMarked
package dev.lakespec.compiler.internal.analysis.typing;

import org.jspecify.annotations.NullMarked;
