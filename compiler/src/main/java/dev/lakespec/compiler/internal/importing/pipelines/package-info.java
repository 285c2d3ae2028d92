/** Writes specs for the datasets of a DLT pipeline, with their own SQL. */
@NullMarked
package dev.lakespec.compiler.internal.importing.pipelines;

import org.jspecify.annotations.NullMarked;
