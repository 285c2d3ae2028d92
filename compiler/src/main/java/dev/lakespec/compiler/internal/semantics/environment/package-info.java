/** The environments of a project, and the capabilities of their targets. */
@NullMarked
package dev.lakespec.compiler.internal.semantics.environment;

import org.jspecify.annotations.NullMarked;
