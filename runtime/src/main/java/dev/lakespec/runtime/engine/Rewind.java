package dev.lakespec.runtime.engine;

import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.names.ObjectName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How one table and its checkpoints go back.
 *
 * @param to null if the table did not exist then, and is only to lose its checkpoints
 * @param checkpoint where the table's checkpoint lay then, if it had one
 * @param saved what that checkpoint held; null if it has not changed since
 * @param earlierNames for each column that was renamed since, its name then. All are in lower case
 * @param skippingExisting the queries, by their names, that leave out the files which exist when
 *     they start
 * @param queries those that load the table under the present spec
 * @param sinks those that stream from it. They do not go back
 */
public record Rewind(
    ObjectName table,
    @Nullable TableVersion to,
    @Nullable String checkpoint,
    @Nullable SavedCheckpoint saved,
    Map<String, String> earlierNames,
    Set<String> skippingExisting,
    List<Inflow> queries,
    List<Flow> sinks) {}
