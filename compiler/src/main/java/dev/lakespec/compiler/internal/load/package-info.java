/** Puts together what a run executes for each entity. */
@NullMarked
package dev.lakespec.compiler.internal.load;

import org.jspecify.annotations.NullMarked;
