/** Turns the changes between two catalogs into steps. */
@NullMarked
package dev.lakespec.compiler.internal.migrate.plan;

import org.jspecify.annotations.NullMarked;
