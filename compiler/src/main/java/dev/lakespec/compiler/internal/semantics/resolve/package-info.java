/** Builds the model from the statements, resolving each entity after the entities that it reads. */
@NullMarked
package dev.lakespec.compiler.internal.semantics.resolve;

import org.jspecify.annotations.NullMarked;
