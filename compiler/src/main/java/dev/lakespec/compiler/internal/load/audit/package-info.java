/** The queries that check stored rows: against expectations, keys and assertions. */
@NullMarked
package dev.lakespec.compiler.internal.load.audit;

import org.jspecify.annotations.NullMarked;
