/** What the runtime needs of an engine, whichever it is. */
@NullMarked
package dev.lakespec.runtime.internal.engine;

import org.jspecify.annotations.NullMarked;
