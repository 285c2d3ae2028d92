/** Typed Java for the rows of each entity. */
@NullMarked
package dev.lakespec.compiler.internal.bindings;

import org.jspecify.annotations.NullMarked;
