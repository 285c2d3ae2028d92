/** The target {@code dlt}: a pipeline loads the entities that have a query. */
@NullMarked
package dev.lakespec.compiler.internal.target.pipeline;

import org.jspecify.annotations.NullMarked;
