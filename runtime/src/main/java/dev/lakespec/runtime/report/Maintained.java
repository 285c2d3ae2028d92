package dev.lakespec.runtime.report;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.upkeep.Maintenance;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What maintenance did to one table. {@code after} is null in a dry run, and both sizes may be null
 * after a failure.
 */
@Unstable
public record Maintained(
    Maintenance maintenance,
    @Nullable Size before,
    @Nullable Size after,
    List<String> notes,
    @Nullable LakeFailure failure) {
  /** The files that a table's current version has. */
  public record Size(long files, long bytes) {}
}
