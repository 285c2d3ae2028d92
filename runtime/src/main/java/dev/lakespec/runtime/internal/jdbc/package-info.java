/** The engine that is only sent SQL: a Spark Thrift Server, or Databricks SQL. */
@NullMarked
package dev.lakespec.runtime.internal.jdbc;

import org.jspecify.annotations.NullMarked;
