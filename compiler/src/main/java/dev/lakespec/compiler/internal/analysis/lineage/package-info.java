/** Follows values through the plans that Catalyst has resolved. */
@NullMarked
package dev.lakespec.compiler.internal.analysis.lineage;

import org.jspecify.annotations.NullMarked;
