/** Databricks' additions to Spark SQL, and how each is written in the SQL of open-source Spark. */
@NullMarked
package dev.lakespec.compiler.internal.semantics.dialect;

import org.jspecify.annotations.NullMarked;
