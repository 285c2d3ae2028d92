/** What Delta accepts as a table's columns. */
@NullMarked
package dev.lakespec.compiler.internal.semantics.delta;

import org.jspecify.annotations.NullMarked;
