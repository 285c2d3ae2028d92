/** Types and columns, as the model and the catalog both describe them. */
@NullMarked
package dev.lakespec.compiler.internal.schema;

import org.jspecify.annotations.NullMarked;
