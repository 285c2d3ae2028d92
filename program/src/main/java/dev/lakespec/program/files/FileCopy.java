package dev.lakespec.program.files;

import dev.lakespec.program.names.EntityName;
import org.jspecify.annotations.Nullable;

/**
 * What {@code COPY FROM} does: each new file below one folder is copied once to another folder.
 *
 * @param glob the pattern that the names of the files must match; null to copy all files
 * @param list the location of the list of the files that were already copied
 */
public record FileCopy(
    EntityName source,
    String from,
    @Nullable String glob,
    boolean recursive,
    String to,
    String list) {}
