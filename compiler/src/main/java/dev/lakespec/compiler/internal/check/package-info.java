/** Rules over the finished model, one a class. */
@NullMarked
package dev.lakespec.compiler.internal.check;

import org.jspecify.annotations.NullMarked;
