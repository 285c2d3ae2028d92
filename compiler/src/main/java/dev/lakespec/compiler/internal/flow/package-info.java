/** How each table is filled and audited: load SQL, expectation SQL and DLT definitions. */
@NullMarked
package dev.lakespec.compiler.internal.flow;

import org.jspecify.annotations.NullMarked;
