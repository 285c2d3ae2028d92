/** The physical objects of one environment, whether a spec asks for them or a lake has them. */
@NullMarked
package dev.lakespec.compiler.internal.catalog;

import org.jspecify.annotations.NullMarked;
