package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.names.EntityName;
import java.util.List;
import java.util.Set;

/**
 * An assertion in one environment. Its query returns a single value, which is TRUE if the assertion
 * holds.
 *
 * @param entities the entities that the assertion names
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
    List<Evidence> evidence,
    List<String> notes,
    boolean redactsErrors) {
  /**
   * A query whose rows, if it has any, show why the assertion does not hold.
   *
   * @param sensitive its columns whose values no message may show, in lower case
   */
  public record Evidence(BoundQuery query, List<String> sensitive) {}

  /**
   * Whether the assertion names one of the selected entities. An assertion that names only EXTERNAL
   * tables applies to every selection.
   */
  public boolean isAbout(Set<EntityName> selected) {
    return entities.isEmpty() || entities.stream().anyMatch(selected::contains);
  }
}
