package dev.lakespec.runtime.internal.engine.spark.rewind;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.upkeep.Replay;
import dev.lakespec.runtime.engine.Batch;
import dev.lakespec.runtime.engine.Replayer;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaInternals;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaVersions;
import dev.lakespec.runtime.internal.engine.spark.delta.SparkMetastore;
import dev.lakespec.runtime.internal.engine.spark.filesets.FileFrames;
import dev.lakespec.runtime.internal.engine.spark.filesets.Views;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.HistoryEntry;
import dev.lakespec.runtime.internal.engine.spark.session.SessionSettings;
import dev.lakespec.runtime.internal.engine.spark.session.SparkErrors;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import dev.lakespec.runtime.internal.engine.spark.stream.StreamBatch;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Replays quarantined rows on a Spark session that Lakespec started. */
public final class SparkReplayer implements Replayer {
  private static final int FORMAT = 1;
  private static final String REMAINING = "remaining";
  private static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";

  private final SparkMetastore metastore;
  private final SparkStatements spark;
  private final Folders folders;

  /**
   * A replay as its folder has it.
   *
   * @param version the version of {@code table} whose quarantined rows were taken
   * @param views the schema of each view whose rows lie in the folder
   */
  private record Saved(
      int format,
      String id,
      String entity,
      ObjectName target,
      ObjectName table,
      long version,
      String quarantined,
      Map<String, String> views,
      List<String> writes) {}

  public SparkReplayer(SparkMetastore metastore) {
    this.metastore = metastore;
    this.spark = metastore.spark();
    this.folders = new Folders(spark);
  }

  @Override
  public Optional<String> columnAddedLater(Replay replay) {
    return SparkErrors.guard(
        () -> {
          DeltaInternals table = metastore.delta(replay.table());
          List<StructField> given =
              Arrays.stream(table.definition().schema().fields())
                  .filter(field -> replay.given().containsKey(Name.key(field.name())))
                  .toList();
          Set<Long> inEffect =
              HistoryEntry.inEffect(table.historyFrom(1)).stream()
                  .map(HistoryEntry::version)
                  .collect(toSet());
          return table.commitsFrom(1).stream()
              .filter(commit -> commit.properties() != null && inEffect.contains(commit.version()))
              .flatMap(
                  commit ->
                      table.definitionAt(commit.version() - 1).stream()
                          .flatMap(
                              earlier ->
                                  given.stream()
                                      .filter(
                                          column ->
                                              Arrays.stream(earlier.schema().fields())
                                                  .noneMatch(old -> isSame(old, column, replay)))
                                      .filter(
                                          column ->
                                              isNullBefore(
                                                  column,
                                                  new DeltaVersions(spark.session(), table)
                                                      .timeOf(commit.version()),
                                                  replay))))
              .map(StructField::name)
              .findFirst();
        });
  }

  private static boolean isSame(StructField old, StructField column, Replay replay) {
    return old.name().equalsIgnoreCase(column.name())
        || old.name().equalsIgnoreCase(replay.given().get(Name.key(column.name())))
        || physicalName(old).equals(physicalName(column));
  }

  private static String physicalName(StructField column) {
    return column.metadata().contains(PHYSICAL_NAME)
        ? column.metadata().getString(PHYSICAL_NAME)
        : column.name();
  }

  private boolean isNullBefore(StructField column, Instant time, Replay replay) {
    return spark
        .frame(
            "SELECT count(*) > 0 AND count("
                + Quote.name(column.name())
                + ") = 0 FROM "
                + replay.table().sql()
                + " WHERE "
                + replay.quarantined()
                + " AND _rejected_at < TIMESTAMP "
                + Quote.string(time.toString()))
        .first()
        .getBoolean(0);
  }

  @Override
  public void prepare(Replay replay, String id, @Nullable String folder, Consumer<Batch> check) {
    SparkErrors.run(
        () -> {
          long version = metastore.delta(replay.table()).version();
          try (Views views = new Views(spark)) {
            Collecting batch = new Collecting(views);
            batch.hold(LoadScript.BATCH, replay.batch());
            check.accept(batch);
            if (folder != null && spark.frame(replay.changes()).first().getLong(0) > 0) {
              batch.hold(REMAINING, replay.remaining());
              Path place = spark.qualified(folder);
              Map<String, String> schemas = new TreeMap<>();
              for (String view : batch.held) {
                Dataset<Row> rows = spark.session().table(view);
                rows.write().mode("overwrite").parquet(new Path(place, view).toString());
                schemas.put(view, rows.schema().json());
              }
              folders.write(
                  noteIn(place),
                  Json.write(
                      Json.tree(
                          new Saved(
                              FORMAT,
                              id,
                              replay.entity().toString(),
                              replay.target(),
                              replay.table(),
                              version,
                              replay.quarantined(),
                              schemas,
                              batch.writes))));
            }
          }
        });
  }

  /** A batch that lists its views and its writes. */
  private final class Collecting implements Batch {
    private final Views views;
    private final List<String> held = new ArrayList<>();
    private final List<String> writes = new ArrayList<>();

    Collecting(Views views) {
      this.views = views;
    }

    @Override
    public Rows execute(String sql) {
      return spark.execute(sql);
    }

    @Override
    public void write(String sql) {
      writes.add(sql);
    }

    @Override
    public void hold(String view, String sql) {
      views.keep(view, spark.frame(sql));
      held.add(view);
    }
  }

  private static Path noteIn(Path folder) {
    return new Path(folder, "replay.json");
  }

  @Override
  public List<Runnable> replaySteps(String folder) {
    return SparkErrors.guard(
            () -> {
              Path place = spark.qualified(folder);
              JsonNode stored = folders.read(noteIn(place)).flatMap(Json::read).orElse(null);
              if (stored == null) {
                return folders.exists(place)
                    ? List.<SparkErrors.Work>of(() -> discard(place))
                    : List.<SparkErrors.Work>of();
              }
              if (stored.path("format").asInt() > FORMAT) {
                throw LakeFailure.tooNew(spark.shown(folder));
              }
              Saved replay = Json.value(stored, Saved.class);
              List<SparkErrors.Work> steps = new ArrayList<>();
              replay.writes().forEach(sql -> steps.add(() -> write(sql, replay, place)));
              steps.add(() -> leaveQuarantine(replay, place));
              steps.add(() -> discard(place));
              return steps;
            })
        .stream()
        .<Runnable>map(step -> () -> SparkErrors.run(step))
        .toList();
  }

  @Override
  public void discardIfAmong(String folder, Set<ObjectName> tables) {
    SparkErrors.run(
        () -> {
          Path place = spark.qualified(folder);
          if (folders
              .read(noteIn(place))
              .flatMap(Json::read)
              .filter(stored -> tables.contains(Json.value(stored, Saved.class).target()))
              .isPresent()) {
            discard(place);
          }
        });
  }

  private void discard(Path folder) throws IOException {
    folders.delete(noteIn(folder));
    folders.delete(folder);
  }

  private Dataset<Row> rowsOf(String view, Saved replay, Path folder) {
    return spark
        .session()
        .read()
        .schema((StructType) DataType.fromJson(replay.views().get(view)))
        .parquet(FileFrames.asPattern(new Path(folder, view)));
  }

  /**
   * If Delta refuses the rows for the entity's own table, nothing has changed, and the replay is
   * given up.
   */
  private void write(String sql, Saved replay, Path folder) throws IOException {
    try (Views views = new Views(spark);
        SessionSettings once =
            new SessionSettings(
                spark.session(),
                StreamBatch.once(replay.id(), 0, HistoryEntry.REPLAY + replay.id()))) {
      replay.views().keySet().forEach(view -> views.add(view, rowsOf(view, replay, folder)));
      spark.execute(sql);
    } catch (LakeFailure failure) {
      DeltaInternals table = metastore.delta(replay.target());
      if (new DeltaVersions(spark.session(), table).lastBatchAt(table.version(), replay.id()) < 0
          && sql.equals(replay.writes().get(0))) {
        discard(folder);
      }
      throw failure;
    }
  }

  private void leaveQuarantine(Saved replay, Path folder) {
    // The id differs from that of the writes, since with flagged rows all go to one table.
    if (!new DeltaVersions(spark.session(), metastore.delta(replay.table()))
        .exchange(
            replay.version(),
            replay.quarantined(),
            rowsOf(REMAINING, replay, folder),
            replay.id() + "-rest")) {
      throw new LakeFailure(
          "another writer has rewritten " + replay.table() + " while its rows were replayed",
          "undo the replay with `lakespec restore --before "
              + replay.id()
              + " "
              + replay.entity()
              + " --allow data-loss`, and replay again");
    }
    spark.session().catalog().refreshTable(replay.table().sql());
  }
}
