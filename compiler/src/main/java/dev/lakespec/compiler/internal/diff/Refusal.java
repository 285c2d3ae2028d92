package dev.lakespec.compiler.internal.diff;

import dev.lakespec.compiler.internal.catalog.ObjectName;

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
}
