package dev.lakespec.compiler.internal.diff;

import dev.lakespec.compiler.internal.catalog.ObjectName;

/** A difference that no plan may pass over, and none can carry out. */
public record Refusal(ObjectName object, String message, String hint) {}
