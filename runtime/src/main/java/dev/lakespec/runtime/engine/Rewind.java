package dev.lakespec.runtime.engine;

import dev.lakespec.program.names.ObjectName;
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
 */
public record Rewind(
    ObjectName table,
    @Nullable TableVersion to,
    @Nullable String checkpoint,
    @Nullable SavedCheckpoint saved,
    Map<String, String> earlierNames,
    Set<String> skippingExisting) {}
