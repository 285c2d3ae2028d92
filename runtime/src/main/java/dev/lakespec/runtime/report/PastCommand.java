package dev.lakespec.runtime.report;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.names.EntityName;
import java.time.Instant;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A command that changed the lake, as {@code lakespec history} lists it.
 *
 * @param kind such as {@code run} or {@code apply}
 * @param status {@code ok}, {@code failed} or {@code interrupted}; empty if that is not known
 * @param entities those that it changed, each with the number of rows that it loaded into that
 *     entity
 * @param commit the git commit of the project, if it had one
 * @param restorable whether the history notes how it found the lake
 */
@Unstable
public record PastCommand(
    String id,
    String kind,
    Instant time,
    String status,
    SortedMap<EntityName, Long> entities,
    @Nullable String commit,
    boolean restorable) {
  public long rows() {
    return entities.values().stream().mapToLong(Long::longValue).sum();
  }
}
