package dev.lakespec.compiler.internal.flow;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.FolderPattern;
import dev.lakespec.compiler.internal.text.Quote;
import java.util.Map;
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
        .map(source -> between(source, entity, placement))
        .orElse(null);
  }

  private static FileCopy between(Entity source, Entity target, Placement placement) {
    Map<String, String> options = placement.optionsOf(source);
    return new FileCopy(
        source.name(),
        requireNonNull(placement.locationOf(source.name())),
        options.get("pathGlobFilter"),
        !"false".equalsIgnoreCase(options.get("recursiveFileLookup"))
            || !source.storage().partitionedBy().isEmpty(),
        requireNonNull(placement.locationOf(target.name())),
        placement.copyListOf(target.name()));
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
