/** What Delta accepts, as far as the compiler must know it offline. */
@NullMarked
package dev.lakespec.compiler.internal.delta;

import org.jspecify.annotations.NullMarked;
