/** The middle of a load: converts rows, evaluates expectations, and routes each row. */
@NullMarked
package dev.lakespec.compiler.internal.load.rows;

import org.jspecify.annotations.NullMarked;
