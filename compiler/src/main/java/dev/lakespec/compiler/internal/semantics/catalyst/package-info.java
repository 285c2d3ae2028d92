/** Calls Catalyst, Spark's parser and analyzer, and turns its errors into diagnostics. */
@NullMarked
package dev.lakespec.compiler.internal.semantics.catalyst;

import org.jspecify.annotations.NullMarked;
