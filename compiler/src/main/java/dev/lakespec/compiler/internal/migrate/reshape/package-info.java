/** Plans a change to a table's columns or layout, as {@code ALTER} statements or as a rewrite. */
@NullMarked
package dev.lakespec.compiler.internal.migrate.reshape;

import org.jspecify.annotations.NullMarked;
