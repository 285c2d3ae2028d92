package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.names.ObjectName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What decides the rows of a recomputed entity, besides its load's own statements and files. If
 * none of these has changed, a run leaves the entity alone.
 *
 * @param tables the project's tables that the query reads, also through views
 * @param externals the same for the tables that others own, as SQL
 * @param context a digest of those views and of the environment's Spark settings; empty if there
 *     are none
 * @param increment null unless the entity has {@code REFRESH BY}
 */
@Unstable
public record Inputs(
    List<ObjectName> tables,
    List<String> externals,
    String context,
    @Nullable Increment increment) {}
