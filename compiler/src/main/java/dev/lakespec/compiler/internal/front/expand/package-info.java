/** Inlines macros, on tokens that remember where they were written. */
@NullMarked
package dev.lakespec.compiler.internal.front.expand;

import org.jspecify.annotations.NullMarked;
