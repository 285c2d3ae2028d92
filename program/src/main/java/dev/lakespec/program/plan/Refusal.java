package dev.lakespec.program.plan;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import java.util.List;

/**
 * A difference that no plan may pass over, and none can carry out.
 *
 * @param stopsScripts whether it comes from what the lake has stored, which a script that was
 *     written offline could not know
 */
public record Refusal(ObjectName object, String message, String hint, boolean stopsScripts) {
  public Refusal(ObjectName object, String message, String hint) {
    this(object, message, hint, false);
  }

  @Unstable
  public static void requireNone(List<Refusal> refusals) {
    if (!refusals.isEmpty()) {
      throw new LakeFailure(
          refusals.stream()
              .map(each -> each.object() + ": " + each.message())
              .collect(joining("\n  ", "the plan is refused, and nothing was changed:\n  ", "")),
          refusals.stream().map(Refusal::hint).distinct().collect(joining("\n")));
    }
  }
}
