/** Reads the tables that a SQL script or a notebook defines. */
@NullMarked
package dev.lakespec.compiler.internal.importing.scripts;

import org.jspecify.annotations.NullMarked;
