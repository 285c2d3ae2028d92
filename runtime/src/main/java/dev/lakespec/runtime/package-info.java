/**
 * The runtime's public API: {@link dev.lakespec.runtime.Lake}. Whatever is annotated as unstable,
 * or lies below {@code internal}, may change in any release.
 */
@NullMarked
package dev.lakespec.runtime;

import org.jspecify.annotations.NullMarked;
