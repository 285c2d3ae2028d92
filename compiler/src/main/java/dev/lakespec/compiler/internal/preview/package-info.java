/** The queries of `show`, and the statements of `sql`. */
@NullMarked
package dev.lakespec.compiler.internal.preview;

import org.jspecify.annotations.NullMarked;
