/** The engine that sends SQL over a JDBC connection. */
@NullMarked
package dev.lakespec.runtime.internal.engine.jdbc;

import org.jspecify.annotations.NullMarked;
