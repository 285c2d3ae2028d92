/**
 * The engine on Spark and Delta, in this process. The only package of the runtime that sees them.
 */
@NullMarked
package dev.lakespec.runtime.internal.spark;

import org.jspecify.annotations.NullMarked;
