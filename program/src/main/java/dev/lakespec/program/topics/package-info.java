/** Kafka topics, and the connections through which they are reached. */
@NullMarked
@Unstable
package dev.lakespec.program.topics;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
