/** Resolves and types a query with Catalyst's analyzer, without a Spark session. */
@NullMarked
package dev.lakespec.compiler.internal.semantics.typing;

import org.jspecify.annotations.NullMarked;
