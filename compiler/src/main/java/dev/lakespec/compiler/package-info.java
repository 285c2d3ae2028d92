/**
 * The compiler's public API: {@link dev.lakespec.compiler.Compilation}. Everything under {@code
 * internal} may change in any release.
 */
@NullMarked
package dev.lakespec.compiler;

import org.jspecify.annotations.NullMarked;
