package dev.lakespec.runtime.report;

import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the check of a key or an assertion found.
 *
 * @param rows the number of rows that violate a key; 0 for an assertion
 * @param problem set if the key or assertion is violated, or could not be checked
 * @param fatal whether that problem fails the command
 */
public record Verdict(
    String name, State state, long rows, @Nullable LakeFailure problem, boolean fatal) {
  /** An assertion is skipped when something that it names has failed. */
  public enum State {
    OK,
    VIOLATED,
    FAILED,
    SKIPPED;

    public String id() {
      return Name.key(name());
    }
  }

  Verdict hiding(List<String> columns) {
    return new Verdict(name, state, rows, problem == null ? null : problem.hiding(columns), fatal);
  }
}
