package dev.lakespec.compiler.internal.load.source;

import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.TableRead;

/** How a target reads file sets in a query. */
public interface FileSetReader {
  /** The SQL that stands in place of the file set's name. */
  String sqlOf(Entity files, TableRead read);

  /**
   * Whether {@link #sqlOf} gives a subquery, which then includes the read's {@code STREAM} keyword.
   */
  boolean isSubquery(Entity files);

  /** Whether a {@code *} would include this hidden column, so that it needs an {@code EXCEPT}. */
  boolean exposes(Entity files, String hiddenColumn);
}
