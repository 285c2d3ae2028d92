package dev.lakespec.runtime.report;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.names.ObjectName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code restore} or {@code clone} did, or would do.
 *
 * @param id under which the history lists the command; null if nothing was changed
 * @param notes what the command leaves as it is, and what the user should know
 */
@Unstable
public record Changes(@Nullable String id, List<Change> objects, List<String> notes) {
  /**
   * What happens to one table, view or schema.
   *
   * @param action such as {@code restore}, {@code clone} or {@code drop}
   * @param version the version that a table goes back to, or that it is a clone of
   */
  public record Change(ObjectName object, String action, @Nullable Long version) {}
}
