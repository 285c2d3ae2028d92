/** Builds the schemas, tables, views and governance rules that a model needs in an environment. */
@NullMarked
package dev.lakespec.compiler.internal.objects;

import org.jspecify.annotations.NullMarked;
