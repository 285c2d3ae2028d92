package dev.lakespec.runtime.internal.clone;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.engine.StateFiles;
import dev.lakespec.runtime.engine.TableVersion;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The file in which one lake's clones note themselves, among the records of their originals.
 *
 * @param environment that of the clones
 * @param user who made them
 */
record CloneNote(int format, String lake, String environment, String user, List<Clone> clones) {
  static final int FORMAT = 1;

  /**
   * {@code entity} is what the clone belongs to, and {@code original} is the version that was
   * cloned.
   */
  record Clone(EntityName entity, TableVersion original) {}

  /**
   * The value of {@link Marks#CLONE}: the environment of the original, and the place of the note if
   * there is one.
   */
  record Mark(String environment, @Nullable String note) {
    static Optional<Mark> of(Table table) {
      return Optional.ofNullable(table.mark(Marks.CLONE))
          .flatMap(Json::read)
          .map(mark -> Json.value(mark, Mark.class));
    }
  }

  static Optional<CloneNote> read(StateFiles files, String location) {
    Optional<JsonNode> stored = files.read(location).flatMap(Json::read);
    if (stored.filter(note -> note.path("format").asInt() > FORMAT).isPresent()) {
      throw LakeFailure.tooNew(Location.written(location));
    }
    return stored.map(note -> Json.value(note, CloneNote.class));
  }

  /** Takes some clones out of a note, and puts others in. A note with none is deleted. */
  static void change(
      StateFiles files,
      String location,
      LakeAddress clones,
      Predicate<EntityName> removed,
      List<Clone> added) {
    List<Clone> all =
        Lists.concat(
            read(files, location).stream()
                .flatMap(note -> note.clones().stream())
                .filter(clone -> !removed.test(clone.entity()))
                .toList(),
            added);
    if (all.isEmpty()) {
      files.delete(location);
    } else {
      files.write(
          location,
          Json.write(
              Json.tree(
                  new CloneNote(
                      FORMAT,
                      clones.lake(),
                      clones.environment(),
                      System.getProperty("user.name"),
                      all))));
    }
  }
}
