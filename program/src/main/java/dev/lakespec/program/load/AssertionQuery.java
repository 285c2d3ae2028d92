package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.names.EntityName;
import java.util.List;
import java.util.Set;

/**
 * An assertion in one environment. The one value of its query is TRUE if it holds.
 *
 * @param entities those that it names
 * @param fails whether a violation fails the run
 * @param redactsErrors whether errors must omit values, because the assertion reads a sensitive
 *     column
 */
@Unstable
public record AssertionQuery(
    String name,
    boolean fails,
    List<EntityName> entities,
    BoundQuery query,
    List<String> notes,
    boolean redactsErrors) {

  /** An assertion that names only EXTERNAL tables is about any selection. */
  public boolean isAbout(Set<EntityName> selected) {
    return entities.isEmpty() || entities.stream().anyMatch(selected::contains);
  }
}
