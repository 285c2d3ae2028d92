/** Prepares an author's SQL for a generated statement. */
@NullMarked
package dev.lakespec.compiler.internal.sql;

import org.jspecify.annotations.NullMarked;
