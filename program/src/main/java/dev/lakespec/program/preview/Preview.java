package dev.lakespec.program.preview;

import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.source.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The query that {@code show} runs.
 *
 * @param personal the columns of the result that hold sensitive or masked values, in lower case
 * @param readsPersonal whether the message of a failure may quote such values
 * @param computed the entities whose rows the query computes, because the lake does not have them
 */
public record Preview(
    BoundQuery query, List<String> personal, boolean readsPersonal, List<EntityName> computed) {
  /** Among {@link #personal}, it says that any column may be. No column has this name. */
  public static final String ANY_COLUMN = "${any}";

  /** The rows without their personal values. */
  public Rows hidden(Rows rows) {
    return rows.hiding(
        personal.contains(ANY_COLUMN) ? rows.columns().stream().map(Name::key).toList() : personal);
  }

  /**
   * A question about an input. It is loaded if the query gives the value TRUE.
   *
   * @param table one that must exist before the query can be asked; null for a file set
   */
  public record Probe(@Nullable ObjectName table, BoundQuery query) {}
}
