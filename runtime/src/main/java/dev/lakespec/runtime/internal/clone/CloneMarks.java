package dev.lakespec.runtime.internal.clone;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.lake.Program;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.text.Json;
import dev.lakespec.runtime.engine.Cloner;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Gives a clone the marks that it would have had if its own environment had loaded it. */
final class CloneMarks {

  private final Program target;
  private final CloneNote.Mark mark;
  private final boolean keepsPositions;

  /** The name in the target of each table and folder that a stream may read. */
  private final Map<String, String> names = new HashMap<>();

  private final Set<Cloner.Pair> fileSets = new LinkedHashSet<>();

  CloneMarks(
      Program source,
      Program target,
      List<Originals.Original> originals,
      CloneNote.Mark mark,
      boolean keepsPositions) {

    this.target = target;
    this.mark = mark;
    this.keepsPositions = keepsPositions;
    Map<EntityName, String> here = foldersOf(target);
    foldersOf(source)
        .forEach(
            (set, folder) -> fileSets.add(new Cloner.Pair(folder, here.getOrDefault(set, folder))));
    fileSets.forEach(set -> names.put(set.original(), set.copy()));
    originals.forEach(
        original ->
            names.put(
                original.name().toString(), target.naming().nameOf(original.table()).toString()));
    source
        .catalog()
        .tables()
        .forEach(
            table ->
                names.putIfAbsent(
                    table.name().toString(),
                    target.naming().nameOf(source.naming().entityNameOf(table.name())).toString()));
  }

  private static Map<EntityName, String> foldersOf(Program program) {
    return program.job(Set.of()).flows().stream()
        .flatMap(flow -> flow.queries().stream())
        .flatMap(query -> query.load().files().stream())
        .filter(set -> set.topics() == null)
        .collect(
            toMap(
                FileSource::entity, set -> Location.written(set.path()), (first, again) -> first));
  }

  List<Cloner.Pair> fileSets() {
    return List.copyOf(fileSets);
  }

  /** A checkpoint's folder ends in the layer and the name of its entity. */
  String checkpointFor(String original) {
    return Location.written(target.address().stateFolder())
        + "/checkpoints/"
        + original.replaceFirst("(?s).*/([^/]+/[^/]+)$", "$1");
  }

  /**
   * {@code needsVersions} says whether the table's stream relies on the version numbers of its
   * source.
   */
  Map<String, String> of(Map<String, String> original, boolean needsVersions) {
    Map<String, String> marks = new HashMap<>(original);
    marks.put(Marks.CLONE, Marks.json(Json.tree(mark)));
    // A clone has none of its original's grants, tags and keys.
    marks.replaceAll((key, value) -> key.startsWith(Marks.GOVERNANCE) ? "[]" : value);
    marks.computeIfPresent(Marks.CHECKPOINT, (key, value) -> checkpointFor(value));
    marks.computeIfPresent(
        Marks.STREAMS,
        (key, value) ->
            Marks.join(
                Marks.split(value).stream().map(name -> names.getOrDefault(name, name)).toList()));
    Stream.of(Marks.FLOWS, Marks.EARLIER_FLOWS)
        .forEach(
            flows ->
                marks.computeIfPresent(
                    flows,
                    (key, value) -> Json.read(value).map(this::withSourcesRenamed).orElse(value)));
    if (!keepsPositions && marks.containsKey(Marks.CHECKPOINT)) {
      marks.put(
          Marks.REFRESH,
          "it was cloned from the environment `" + mark.environment() + "` without its checkpoint");
    } else if (needsVersions && marks.containsKey(Marks.CHECKPOINT)) {
      marks.put(
          Marks.REFRESH,
          "a merge orders events by its `_commit_version`, and the versions of a clone start again at 0");
    }
    return marks;
  }

  private String withSourcesRenamed(JsonNode flows) {
    for (JsonNode flow : flows.findParents("sources")) {
      JsonNode sources = flow.get("sources");
      if (sources.isArray()) {
        sources
            .valueStream()
            .map(JsonNode::asText)
            .map(name -> names.getOrDefault(name, name))
            .forEach(((ObjectNode) flow).putArray("sources")::add);
      }
    }
    return Marks.json(flows);
  }
}
