/** Rules over the finished model, one rule to a class. */
@NullMarked
package dev.lakespec.compiler.internal.semantics.check;

import org.jspecify.annotations.NullMarked;
