/** Checks macros, and inlines them on tokens. */
@NullMarked
package dev.lakespec.compiler.internal.macro;

import org.jspecify.annotations.NullMarked;
