/** Loads and audits entities, and counts what happened. */
@NullMarked
package dev.lakespec.runtime.internal.run;

import org.jspecify.annotations.NullMarked;
