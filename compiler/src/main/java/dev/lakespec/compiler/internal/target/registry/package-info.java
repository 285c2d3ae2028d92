/** The list of all targets. */
@NullMarked
package dev.lakespec.compiler.internal.target.registry;

import org.jspecify.annotations.NullMarked;
