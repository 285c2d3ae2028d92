/** Reads the tables that a script of DDL defines, with Spark's parser. */
@NullMarked
package dev.lakespec.compiler.internal.analysis.scripts;

import org.jspecify.annotations.NullMarked;
