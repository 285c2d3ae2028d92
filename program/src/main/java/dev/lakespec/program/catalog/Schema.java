package dev.lakespec.program.catalog;

import dev.lakespec.program.names.ObjectName;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A schema. {@code properties} contains only its {@link Marks}. */
public record Schema(ObjectName name, @Nullable String comment, Map<String, String> properties) {}
