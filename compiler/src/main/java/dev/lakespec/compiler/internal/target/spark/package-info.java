/** The target {@code spark}: open-source Spark and Delta. */
@NullMarked
package dev.lakespec.compiler.internal.target.spark;

import org.jspecify.annotations.NullMarked;
