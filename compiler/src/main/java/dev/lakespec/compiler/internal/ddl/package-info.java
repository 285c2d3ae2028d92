/** The SQL that defines the objects of a catalog. */
@NullMarked
package dev.lakespec.compiler.internal.ddl;

import org.jspecify.annotations.NullMarked;
