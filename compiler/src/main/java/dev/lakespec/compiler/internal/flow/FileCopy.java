package dev.lakespec.compiler.internal.flow;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.FolderPattern;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.Optional;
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
    String list) {
  static @Nullable FileCopy of(Entity entity, Placement placement) {
    return Optional.ofNullable(entity.storage().copyFrom())
        .flatMap(placement::fileSet)
        .map(
            source ->
                new FileCopy(
                    source.name(),
                    requireNonNull(placement.locationOf(source.name())),
                    placement.optionsOf(source).get("pathGlobFilter"),
                    !"false"
                            .equalsIgnoreCase(
                                placement.optionsOf(source).get("recursiveFileLookup"))
                        || !source.storage().partitionedBy().isEmpty(),
                    requireNonNull(placement.locationOf(entity.name())),
                    placement.copyListOf(entity.name())))
        .orElse(null);
  }

  /** SQL has no statement for it. */
  public String directive() {
    return "-- lakespec: copy each new file"
        + (glob == null ? "" : " named " + Quote.string(glob))
        + " once, oldest first"
        + "\n-- lakespec: from "
        + Quote.path(from)
        + "\n-- lakespec: to "
        + Quote.path(to + "/" + FolderPattern.DAY_OF_COPY + "<day>")
        + "\n-- lakespec: listed in "
        + Quote.path(list)
        + "\n";
  }
}
