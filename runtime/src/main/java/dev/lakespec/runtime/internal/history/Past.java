package dev.lakespec.runtime.internal.history;

import static java.util.Objects.requireNonNull;

import dev.lakespec.program.names.Dependencies;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.names.Selector;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.runtime.engine.TableVersion;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The lake as it was just before one command, as far as some entities go. For each object, that is
 * how the first command since then found it. An object that no command has found is as it was.
 */
final class Past {
  final List<Entry> since;
  final Set<EntityName> entities;
  final boolean isWhole;
  final SortedMap<ObjectName, Entry.Found> tables = new TreeMap<>();
  final SortedMap<ObjectName, Entry.Definition> definitions = new TreeMap<>();
  final Dependencies graph;

  /**
   * The entities are those that the selectors name, and all that has read them, under today's spec
   * or any since.
   */
  Past(List<Entry> since, List<String> selectors, Dependencies today) {
    this.since = since;
    this.isWhole = selectors.isEmpty();
    Map<EntityName, List<EntityName>> inputs = new LinkedHashMap<>(today.inputs());
    since.forEach(
        entry ->
            entry
                .inputs()
                .forEach(
                    (entity, read) ->
                        inputs.merge(
                            EntityName.parse(entity),
                            read,
                            (some, more) ->
                                Stream.concat(some.stream(), more.stream()).distinct().toList())));
    this.graph = new Dependencies(inputs);
    this.entities =
        Selector.selectAll(
            selectors,
            graph,
            selector ->
                new LakeFailure(
                    "no entity matches `" + selector.text() + "`", selector.hint(graph)));
    // The graphs of several specs together are in no order, so one pass may not find all readers.
    for (int known = 0; known < entities.size(); ) {
      known = entities.size();
      entities.addAll(graph.withDownstream(entities));
    }
    for (Entry entry : since) {
      entry
          .tables()
          .forEach(
              (table, found) -> {
                if (isWhole || entities.contains(found.entity())) {
                  tables.putIfAbsent(table, found);
                }
              });
      entry
          .definitions()
          .forEach(
              (name, definition) -> {
                if (isWhole || entities.contains(definition.entity())) {
                  definitions.putIfAbsent(name, definition);
                }
              });
    }
  }

  /**
   * Why a table cannot be as it was, if the reason is a command since then. {@code now} has the
   * versions of all tables.
   */
  Optional<String> barrierOf(
      ObjectName table, Map<ObjectName, TableVersion> now, @Nullable String checkpointNow) {
    Entry.Found found = requireNonNull(tables.get(table));
    TableVersion then = found.version();
    TableVersion current = now.get(table);
    if (since.stream()
        .anyMatch(entry -> entry.kind() == Entry.Kind.ERASE && entry.tables().containsKey(table))) {
      return Optional.of("a person has been erased from it since");
    }
    if (then == null) {
      return since.stream()
          .flatMap(entry -> entry.tables().entrySet().stream())
          .filter(
              other ->
                  !other.getKey().equals(table)
                      && current != null
                      && other.getValue().version() != null
                      && other.getValue().version().id().equals(current.id()))
          .findFirst()
          .map(other -> "it has been renamed from " + other.getKey() + " since");
    }
    if (current == null || !current.id().equals(then.id())) {
      return Optional.of(
          now.entrySet().stream()
              .filter(other -> other.getValue().id().equals(then.id()))
              .findFirst()
              .map(other -> "it has been renamed to " + other.getKey() + " since")
              .orElse("it has been dropped since"));
    }
    if (!current.folder().equals(then.folder())
        || (checkpointNow != null
            && found.checkpoint() != null
            && !checkpointNow.equals(found.checkpoint()))) {
      return Optional.of("it has been relocated since");
    }
    return Optional.of("its folder has been replaced by an older one")
        .filter(any -> current.version() < then.version());
  }

  /**
   * Whether one of Lakespec's commands made a version of a table. An interrupted command is taken
   * to have made all until the next one.
   */
  boolean made(ObjectName table, long version) {
    Optional<Entry> last =
        since.stream()
            .filter(entry -> entry.tables().containsKey(table))
            .filter(
                entry ->
                    Optional.ofNullable(requireNonNull(entry.tables().get(table)).version())
                            .map(TableVersion::version)
                            .orElse(-1L)
                        < version)
            .reduce((earlier, later) -> later);
    return last.isPresent()
        && Optional.ofNullable(last.get().end())
            .map(end -> end.tables().get(table))
            .map(after -> version <= after.version())
            .orElse(true);
  }

  /** For each column of a table that was renamed since, its name then. */
  Map<String, String> earlierNames(ObjectName table) {
    Map<String, String> names = new HashMap<>();
    since.stream()
        .flatMap(entry -> Stream.ofNullable(entry.tables().get(table)))
        .forEach(
            found ->
                found
                    .renames()
                    .forEach((name, old) -> names.put(name, names.getOrDefault(old, old))));
    return names;
  }
}
