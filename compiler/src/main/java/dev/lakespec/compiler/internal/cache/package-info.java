/** Keeps Catalyst's answers and the outcome of a check for the next compile. */
@NullMarked
package dev.lakespec.compiler.internal.cache;

import org.jspecify.annotations.NullMarked;
