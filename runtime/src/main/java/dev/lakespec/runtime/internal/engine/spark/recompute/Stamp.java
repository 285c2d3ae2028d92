package dev.lakespec.runtime.internal.engine.spark.recompute;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Version;
import dev.lakespec.runtime.internal.engine.spark.filesets.FileListing;
import dev.lakespec.runtime.internal.engine.spark.session.HistoryEntry;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import dev.lakespec.runtime.internal.engine.spark.session.TableLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What the rows of a recomputed entity were computed from. It is the label of the commit that wrote
 * them, so the two cannot disagree.
 *
 * @param load a digest of the load's statements, and of the version of Lakespec
 * @param files for each file set, a digest of the names, sizes and times of its files
 * @param tables each input table, by its name as SQL
 */
record Stamp(int format, String load, Map<String, String> files, Map<String, State> tables) {
  static final int FORMAT = 1;

  /** One version of one table. */
  record State(String id, long version) {}

  String label() {
    return HistoryEntry.COMPUTED + Json.line(Json.tree(this));
  }

  /** Empty if the commit has no stamp, or one of another format. The rows are then recomputed. */
  static Optional<Stamp> of(HistoryEntry commit) {
    return Optional.of(commit.label())
        .filter(label -> label.startsWith(HistoryEntry.COMPUTED))
        .flatMap(label -> Json.read(label.substring(HistoryEntry.COMPUTED.length())))
        .filter(stored -> stored.path("format").asInt() == FORMAT)
        .map(stored -> Json.value(stored, Stamp.class));
  }

  static Stamp now(LoadScript script, Map<String, TableLog> inputs, SparkStatements spark)
      throws IOException {
    List<Object> load =
        new ArrayList<>(
            List.of(
                Version.NUMBER,
                String.valueOf(script.batch()),
                requireNonNull(script.inputs()).context()));
    script.operations().forEach(operation -> load.add(operation.sql()));
    Map<String, String> files = new TreeMap<>();
    for (FileSource set : script.files()) {
      load.add(
          Arrays.asList(
              set.view(),
              set.format(),
              set.columns(),
              set.partitions(),
              set.pattern(),
              new TreeMap<>(set.options())));
      files.put(set.entity().toString(), digestOf(FileListing.of(set, spark)));
    }
    Map<String, State> tables = new TreeMap<>();
    inputs.forEach((name, log) -> tables.put(name, new State(log.id(), log.version())));
    return new Stamp(FORMAT, Marks.digest(Json.line(Json.tree(load))), files, tables);
  }

  private static String digestOf(FileListing listing) {
    return Marks.digest(
        listing.folder()
            + listing.files().entrySet().stream()
                .map(file -> "\n" + file.getKey() + " " + FileListing.stateOf(file.getValue()))
                .collect(joining()));
  }
}
