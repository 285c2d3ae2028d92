/**
 * The start of a load: its query, with every read bound to a table or a file set of one
 * environment.
 */
@NullMarked
package dev.lakespec.compiler.internal.load.source;

import org.jspecify.annotations.NullMarked;
