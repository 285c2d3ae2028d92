/** The names and locations that one environment gives to the model. */
@NullMarked
package dev.lakespec.compiler.internal.placement;

import org.jspecify.annotations.NullMarked;
