package dev.lakespec.program.files;

import dev.lakespec.program.names.EntityName;
import org.jspecify.annotations.Nullable;

/**
 * What {@code COPY FROM} does: each new file below one folder goes once to another.
 *
 * @param glob the names of the files that belong to the source, if not all do
 * @param list where the copied files are remembered
 */
public record FileCopy(
    EntityName source,
    String from,
    @Nullable String glob,
    boolean recursive,
    String to,
    String list) {}
