/** Turns text into tokens and syntax trees. The only package that sees ANTLR. */
@NullMarked
package dev.lakespec.compiler.internal.parse;

import org.jspecify.annotations.NullMarked;
