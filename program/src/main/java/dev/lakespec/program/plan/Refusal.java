package dev.lakespec.program.plan;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import java.util.List;

/**
 * A difference between the lake and the spec that a plan can neither migrate nor ignore.
 *
 * @param stopsScripts whether the refusal also stops {@code apply --script}. This is so if its
 *     cause is data stored in the lake, which a script that was planned offline could not know
 *     about
 */
public record Refusal(ObjectName object, String message, String hint, boolean stopsScripts) {
  public Refusal(ObjectName object, String message, String hint) {
    this(object, message, hint, false);
  }

  @Unstable
  public static void requireNone(List<Refusal> refusals) {
    requireNone("the plan", refusals);
  }

  /** {@code what} is the subject of "is refused". */
  @Unstable
  public static void requireNone(String what, List<Refusal> refusals) {
    if (!refusals.isEmpty()) {
      throw new LakeFailure(
          refusals.stream()
              .map(each -> each.object() + ": " + each.message())
              .collect(joining("\n  ", what + " is refused, and nothing was changed:\n  ", "")),
          refusals.stream().map(Refusal::hint).distinct().collect(joining("\n")));
    }
  }
}
