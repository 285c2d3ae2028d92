/** Turns the text of a spec into statements. ANTLR is used only here and in the formatter. */
@NullMarked
package dev.lakespec.compiler.internal.front.parse;

import org.jspecify.annotations.NullMarked;
