/** Reads a live lake's objects into a catalog, whichever engine has them. */
@NullMarked
package dev.lakespec.runtime.internal.catalog;

import org.jspecify.annotations.NullMarked;
