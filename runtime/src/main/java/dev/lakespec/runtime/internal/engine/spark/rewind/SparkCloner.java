package dev.lakespec.runtime.internal.engine.spark.rewind;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.runtime.engine.Cloner;
import dev.lakespec.runtime.engine.TableVersion;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaInternals;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaVersions;
import dev.lakespec.runtime.internal.engine.spark.delta.SparkMetastore;
import dev.lakespec.runtime.internal.engine.spark.migrate.SparkMigrator;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.SparkErrors;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import dev.lakespec.runtime.internal.engine.spark.stream.CheckpointFiles;
import dev.lakespec.runtime.internal.engine.spark.stream.DeltaOffset;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Clones tables on a Spark session that Lakespec started. It only reads the originals and their
 * checkpoints.
 */
public final class SparkCloner implements Cloner {
  private static final String LABEL = "lakespec clone";

  private final SparkMetastore metastore;
  private final SparkStatements spark;
  private final Folders folders;

  public SparkCloner(SparkMetastore metastore) {
    this.metastore = metastore;
    this.spark = metastore.spark();
    this.folders = new Folders(spark);
  }

  private Path qualified(String written) throws IOException {
    return spark.qualified(Location.of(written));
  }

  @Override
  public Optional<Map<String, String>> propertiesIn(String folder) {
    return metastore
        .tableAt(Location.of(folder), ObjectName.parse("any.any"))
        .map(Table::properties);
  }

  /** One original, at the version that is cloned. */
  private record Source(
      Wanted wanted, TableVersion version, DeltaInternals table, Retelling retelling) {}

  @Override
  public Prepared prepareClones(List<Wanted> tables, List<Pair> fileSets) {
    return SparkErrors.guard(
        () -> {
          Map<ObjectName, TableVersion> before = versionsOf(tables);
          Map<Wanted, CheckpointFiles> checkpoints = new LinkedHashMap<>();
          List<DeltaOffset> offsets = new ArrayList<>();
          for (Wanted table : tables) {
            if (table.checkpoints() != null) {
              CheckpointFiles files =
                  CheckpointFiles.at(folders, qualified(table.checkpoints().original()));
              checkpoints.put(table, files);
              offsets.addAll(files.offsets());
            }
          }
          Map<ObjectName, TableVersion> versions = versionsOf(tables);
          Map<String, Source> sources = new LinkedHashMap<>();
          for (Wanted table : tables) {
            TableVersion version = requireNonNull(versions.get(table.table()));
            DeltaInternals original =
                new DeltaInternals(spark.session(), qualified(table.original()).toString());
            Source source =
                new Source(
                    table,
                    version,
                    original,
                    new Retelling(
                        spark.session(),
                        original,
                        version.version(),
                        offsets.stream()
                            .filter(offset -> offset.tableId().equals(version.id()))
                            .toList()));
            requireAtRest(
                source, requireNonNull(before.get(table.table())), checkpoints.get(table));
            sources.put(version.id(), source);
          }
          List<SparkErrors.Work> steps = new ArrayList<>();
          sources
              .values()
              .forEach(
                  source ->
                      steps.add(
                          () ->
                              create(
                                  source,
                                  offsets.stream()
                                      .anyMatch(
                                          offset ->
                                              offset.tableId().equals(source.version().id())))));
          checkpoints.forEach(
              (table, files) ->
                  steps.add(
                      () ->
                          files.copyTo(
                              qualified(requireNonNull(table.checkpoints()).copy()),
                              offset -> moved(offset, sources),
                              (name, document) -> adapt(name, document, sources, fileSets))));
          return new Prepared(
              versions, steps.stream().<Runnable>map(step -> () -> SparkErrors.run(step)).toList());
        });
  }

  private Map<ObjectName, TableVersion> versionsOf(List<Wanted> tables) {
    SparkRewinder reader = new SparkRewinder(metastore);
    return tables.stream()
        .collect(toMap(Wanted::table, table -> reader.versionAt(table.original())));
  }

  /** No lock is taken on the original lake, so a run may be writing it. */
  private void requireAtRest(
      Source source, TableVersion before, @Nullable CheckpointFiles checkpoint) throws IOException {
    long version = source.version().version();
    Map<String, Long> unfinished = checkpoint == null ? Map.of() : checkpoint.unfinished();
    if ((source.wanted().isStreamed() && !before.equals(source.version()))
        || unfinished.entrySet().stream()
            .anyMatch(
                batch ->
                    source.retelling().versions().lastBatchAt(version, batch.getKey())
                        >= batch.getValue())) {
      throw new LakeFailure(
          "the original of "
              + source.wanted().table()
              + " is being loaded, or has a half-written batch, and nothing was changed",
          "clone again once a run of that environment has ended");
    }
    Optional<String> loss =
        source.retelling().base() < version ? source.retelling().loss(folders) : Optional.empty();
    if (loss.isPresent()) {
      throw new LakeFailure(
          "a stream is behind the original of " + source.wanted().table() + ", and " + loss.get(),
          "bring that environment's streams up to date first");
    }
  }

  private void create(Source source, boolean isRead) throws IOException {
    Wanted wanted = source.wanted();
    long base = source.retelling().base();
    Map<String, String> original = source.table().definitionAt(base).orElseThrow().properties();
    Map<String, String> changed = new HashMap<>(wanted.properties().apply(original));
    changed.entrySet().removeAll(original.entrySet());
    new SparkMigrator(metastore).deleteFolderOfInterruptedCreate(wanted.table());
    spark.execute(
        Ddl.shallowClone(
            wanted.table(),
            wanted.location(),
            "delta."
                + Quote.backquoted(qualified(wanted.original()).toString())
                + " VERSION AS OF "
                + base,
            changed,
            false));
    // A clone does not take its original's comment.
    source
        .table()
        .commentAt(base)
        .ifPresent(
            comment ->
                spark.execute(
                    "COMMENT ON TABLE " + wanted.table().sql() + " IS " + Quote.string(comment)));
    if (isRead) {
      source
          .retelling()
          .rest(
              new DeltaVersions(spark.session(), metastore.delta(wanted.table())),
              wanted.properties(),
              LABEL)
          .forEach(Runnable::run);
    }
  }

  private String idOfClone(Source source) {
    return metastore.logs().idOf(metastore.pathOf(source.wanted().table()));
  }

  private Optional<DeltaOffset.Move> moved(DeltaOffset offset, Map<String, Source> sources) {
    return Optional.ofNullable(sources.get(offset.tableId()))
        .map(
            source ->
                source
                    .retelling()
                    .moved(
                        offset,
                        idOfClone(source),
                        metastore.delta(source.wanted().table()).version()));
  }

  /**
   * Makes one of Lakespec's own files in a checkpoint speak of the clones, and of their file sets.
   */
  private void adapt(
      String name, ObjectNode document, Map<String, Source> sources, List<Pair> fileSets) {
    for (String key : List.of("table", "events")) {
      Optional.ofNullable(sources.get(document.path(key).asText()))
          .ifPresent(source -> document.put(key, idOfClone(source)));
    }
    if (name.equals(CheckpointFiles.NOTE)) {
      document.put(CheckpointFiles.CLONED, true).remove("landings");
    }
    UnaryOperator<String> inClone =
        file ->
            fileSets.stream()
                .filter(set -> file.startsWith(set.original() + "/"))
                .findFirst()
                .map(set -> set.copy() + file.substring(set.original().length()))
                .orElse(file);
    for (String key : List.of("files", "sizes")) {
      JsonNode files = document.path(key);
      if (files.isArray()) {
        files.valueStream().map(JsonNode::asText).map(inClone).forEach(document.putArray(key)::add);
      } else if (files.isObject()) {
        ObjectNode renamed = document.putObject(key);
        files
            .properties()
            .forEach(file -> renamed.set(inClone.apply(file.getKey()), file.getValue()));
      }
    }
  }

  @Override
  public void copyFiles(Pair locations) {
    SparkErrors.run(
        () ->
            folders.copy(
                qualified(locations.original()), qualified(locations.copy()), name -> true));
  }

  @Override
  public boolean hasLeft(ObjectName table, long version) {
    return SparkErrors.guard(
        () -> {
          DeltaInternals log = metastore.delta(table);
          DeltaVersions versions = new DeltaVersions(spark.session(), log);
          return log.definitionAt(version).isEmpty()
              || !versions.currentFiles().containsAll(versions.filesAt(version));
        });
  }
}
