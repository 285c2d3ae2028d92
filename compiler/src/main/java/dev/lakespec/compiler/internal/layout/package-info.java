/**
 * Lays the model out for one environment: names, locations, the catalog, and what the target can
 * do.
 */
@NullMarked
package dev.lakespec.compiler.internal.layout;

import org.jspecify.annotations.NullMarked;
