/** The syntax tree: what a spec says, before any name is looked up. SQL is kept as spans. */
@NullMarked
package dev.lakespec.compiler.internal.syntax;

import org.jspecify.annotations.NullMarked;
