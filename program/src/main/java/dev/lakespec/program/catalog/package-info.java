/**
 * The schemas, tables and views of one environment, either as a spec declares them or as a live
 * lake has them.
 */
@NullMarked
@Unstable
package dev.lakespec.program.catalog;

import dev.lakespec.program.Unstable;
import org.jspecify.annotations.NullMarked;
