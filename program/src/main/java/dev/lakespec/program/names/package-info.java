/** The names of entities and tables, locations, and ways to select entities. */
@NullMarked
package dev.lakespec.program.names;

import org.jspecify.annotations.NullMarked;
