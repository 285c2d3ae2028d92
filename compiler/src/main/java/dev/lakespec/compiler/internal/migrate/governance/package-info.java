/** Plans the changes to masks, row filters, keys, tags and grants. */
@NullMarked
package dev.lakespec.compiler.internal.migrate.governance;

import org.jspecify.annotations.NullMarked;
