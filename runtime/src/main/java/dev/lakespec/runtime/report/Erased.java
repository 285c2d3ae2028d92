package dev.lakespec.runtime.report;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.upkeep.Leftover;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an erasure cleaned, or would clean.
 *
 * @param leftovers the places that may still hold the person
 */
@Unstable
public record Erased(List<Cleaned> tables, List<Leftover> leftovers) {
  /**
   * {@code rows} is the number of the person's rows; null if no column of the table identifies a
   * person.
   */
  public record Cleaned(ObjectName table, boolean recomputed, @Nullable Long rows) {}
}
