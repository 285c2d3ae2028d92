/**
 * The interfaces that the runtime needs from an engine. Some are optional, and an engine offers
 * only those that it supports.
 */
@NullMarked
@Unstable
package dev.lakespec.runtime.engine;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
