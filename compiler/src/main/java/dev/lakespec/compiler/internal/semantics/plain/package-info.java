/**
 * Parses and types the plain subset of SQL without starting Catalyst. It never reports an error:
 * whatever it does not know, and every mistake, it leaves to Catalyst.
 */
@NullMarked
package dev.lakespec.compiler.internal.semantics.plain;

import org.jspecify.annotations.NullMarked;
