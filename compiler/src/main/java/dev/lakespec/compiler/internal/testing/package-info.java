/** Turns unit tests into the statements that run them. */
@NullMarked
package dev.lakespec.compiler.internal.testing;

import org.jspecify.annotations.NullMarked;
