package dev.lakespec.runtime.internal.run;

import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What a run is asked to do.
 *
 * @param mayLoseData whether {@code --allow data-loss} covers a table
 */
public record Request(
    Set<EntityName> selected, boolean fullRefresh, Predicate<ObjectName> mayLoseData) {}
