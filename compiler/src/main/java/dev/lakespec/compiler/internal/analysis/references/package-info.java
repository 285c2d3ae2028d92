/** Finds the tables and functions that SQL names, before anything is typed. */
@NullMarked
package dev.lakespec.compiler.internal.analysis.references;

import org.jspecify.annotations.NullMarked;
