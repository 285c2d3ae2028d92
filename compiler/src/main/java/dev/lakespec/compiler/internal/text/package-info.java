/** Spec files, places in them, their tokens, and the quoting of names and literals. */
@NullMarked
package dev.lakespec.compiler.internal.text;

import org.jspecify.annotations.NullMarked;
