/**
 * The interface of a target. The subpackages are the only code that distinguishes one target from
 * another.
 */
@NullMarked
package dev.lakespec.compiler.internal.target;

import org.jspecify.annotations.NullMarked;
