package dev.lakespec.runtime.report;

import static java.util.Objects.requireNonNullElse;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.runtime.engine.Stop;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a continuous run goes on.
 *
 * @param every the time from the start of one round to the start of the next
 */
@Unstable
public record Pace(Duration every, Stop stop, RunListener listener) {
  /**
   * Reads a value of {@code --every}, such as {@code 30s}, {@code 5m} or {@code 1h}. Null stands
   * for the default.
   */
  public static Duration intervalOf(@Nullable String text) {
    if (text != null && !text.matches("[1-9]\\d{0,5}[smh]")) {
      throw new LakeFailure(
          "--every cannot be `" + text + "`",
          "give whole seconds, minutes or hours, as in 30s, 5m or 1h");
    }
    return Duration.parse("PT" + requireNonNullElse(text, "30s"));
  }
}
