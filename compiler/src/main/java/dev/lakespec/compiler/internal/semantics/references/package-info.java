/** Parses a query with Catalyst, and finds the tables that it reads. */
@NullMarked
package dev.lakespec.compiler.internal.semantics.references;

import org.jspecify.annotations.NullMarked;
