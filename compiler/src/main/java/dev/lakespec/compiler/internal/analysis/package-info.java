/**
 * What the SQL analysis packages share: Catalyst's settings and parser, and its errors as
 * diagnostics.
 */
@NullMarked
package dev.lakespec.compiler.internal.analysis;

import org.jspecify.annotations.NullMarked;
