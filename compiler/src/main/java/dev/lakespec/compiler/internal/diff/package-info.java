/** Compares two catalogs. It says what differs, and nothing of how to change it. */
@NullMarked
package dev.lakespec.compiler.internal.diff;

import org.jspecify.annotations.NullMarked;
