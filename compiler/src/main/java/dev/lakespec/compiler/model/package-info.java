/** A checked project: its layers, entities, queries and lineage, in no particular environment. */
@NullMarked
@Unstable
package dev.lakespec.compiler.model;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
