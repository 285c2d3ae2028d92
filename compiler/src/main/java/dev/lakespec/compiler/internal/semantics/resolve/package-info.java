/** Builds the model from the statements, each entity after those that it reads. */
@NullMarked
package dev.lakespec.compiler.internal.semantics.resolve;

import org.jspecify.annotations.NullMarked;
