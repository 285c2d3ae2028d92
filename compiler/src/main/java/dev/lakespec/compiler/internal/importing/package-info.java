/** Writes specs for tables that exist. */
@NullMarked
package dev.lakespec.compiler.internal.importing;

import org.jspecify.annotations.NullMarked;
