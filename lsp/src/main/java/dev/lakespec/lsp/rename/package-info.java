/** Renames, with the hints that keep stored data. */
@NullMarked
package dev.lakespec.lsp.rename;

import org.jspecify.annotations.NullMarked;
