/** When a value converts to another type. Loads and migrations follow the same rules. */
@NullMarked
package dev.lakespec.compiler.internal.conversion;

import org.jspecify.annotations.NullMarked;
