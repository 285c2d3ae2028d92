package dev.lakespec.compiler.internal.semantics.environment;

import dev.lakespec.program.source.Span;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an environment says about the job that loads its lake on Databricks.
 *
 * @param schedule a Quartz cron expression, in UTC
 * @param runAs a user's address, or the application ID of a service principal
 * @param addresses who is told when the job fails
 * @param workers the size of the runner's cluster
 * @param rootPath the bundle's folder in the workspace
 * @param keys where each key that the environment gives is written
 */
public record JobSettings(
    @Nullable String schedule,
    @Nullable Trigger trigger,
    @Nullable String runAs,
    List<String> addresses,
    @Nullable Integer workers,
    @Nullable String rootPath,
    Map<String, Span> keys) {
  public static final JobSettings NONE =
      new JobSettings(null, null, null, List.of(), null, null, Map.of());

  /** What starts the job, other than the clock. */
  public enum Trigger {
    FILE_ARRIVAL,
    TABLE_UPDATE,
    /** The job always runs. */
    CONTINUOUS
  }
}
