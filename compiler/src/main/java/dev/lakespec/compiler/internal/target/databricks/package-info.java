/** The target {@code databricks}: plain tables in Unity Catalog, which a job loads. */
@NullMarked
package dev.lakespec.compiler.internal.target.databricks;

import org.jspecify.annotations.NullMarked;
