/**
 * The compiler's public API: {@link dev.lakespec.compiler.Workspace} and {@link
 * dev.lakespec.compiler.Compilation}. Whatever is annotated as unstable, or lies below {@code
 * internal}, may change in any release.
 */
@NullMarked
package dev.lakespec.compiler;

import org.jspecify.annotations.NullMarked;
