/** SQL as text: making an author's SQL safe to embed, laying it out, and comparing it. */
@NullMarked
package dev.lakespec.compiler.internal.sql;

import org.jspecify.annotations.NullMarked;
