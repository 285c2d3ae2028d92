/** Finds the typed changes between two catalogs. */
@NullMarked
package dev.lakespec.compiler.internal.migrate.diff;

import org.jspecify.annotations.NullMarked;
