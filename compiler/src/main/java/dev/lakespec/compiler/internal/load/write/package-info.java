/** The end of a load: the statements that put rows into an entity's tables. */
@NullMarked
package dev.lakespec.compiler.internal.load.write;

import org.jspecify.annotations.NullMarked;
