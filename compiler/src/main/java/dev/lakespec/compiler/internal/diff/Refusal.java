package dev.lakespec.compiler.internal.diff;

import dev.lakespec.compiler.internal.catalog.ObjectName;

/** A difference that no plan may pass over, and none can carry out. */
public record Refusal(ObjectName object, String message, String hint) {
  static Refusal notSupported(ObjectName object, String difference) {
    return new Refusal(
        object,
        difference + ", and that change is not supported yet",
        "undo it in the spec, or change the table by hand with `lakespec sql`; a local lake can also be built anew by deleting its folder under .lakespec/");
  }
}
