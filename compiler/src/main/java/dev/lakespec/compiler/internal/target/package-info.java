/** What a target is. Its subpackages are the only code that knows one target from another. */
@NullMarked
package dev.lakespec.compiler.internal.target;

import org.jspecify.annotations.NullMarked;
