package dev.lakespec.runtime.internal.engine.spark.delta;

import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.runtime.internal.engine.spark.session.HistoryEntry;
import dev.lakespec.runtime.internal.engine.spark.session.SessionSettings;
import dev.lakespec.runtime.internal.engine.spark.session.Tuning;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.DeltaConcurrentModificationException;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.delta.DeltaOperations;
import org.apache.spark.sql.delta.OptimisticTransaction;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.actions.AddCDCFile;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.delta.actions.CommitInfo;
import org.apache.spark.sql.delta.actions.FileAction;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.commands.cdc.CDCReader;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Operations on a Delta table that SQL does not offer. Only this class and {@link DeltaVersions}
 * use delta-spark's internal API for that.
 */
public final class DeltaInternals {
  /** The keys of an identity column's metadata. */
  public static final String HIGH_WATER_MARK = "delta.identity.highWaterMark";

  public static final String IDENTITY_STEP = "delta.identity.step";

  /** In files. */
  private static final int SHORT_LOG = 1000;

  final DeltaLog log;

  public DeltaInternals(SparkSession session, String path) {
    this.log = DeltaLog.forTable(session, new org.apache.hadoop.fs.Path(path));
  }

  /** Drops Delta's cached state for a folder whose log was changed without going through Delta. */
  public static void forget(SparkSession session, String path) {
    DeltaLog.invalidateCache(session, new org.apache.hadoop.fs.Path(path));
  }

  /** Does what makes the first use of Delta slow, without touching a table or the metastore. */
  public static void loadClasses(SparkSession session) {
    SparkSession.setActiveSession(session);
    var unusedSchema = Action.logSchema();
    var unusedFeatures = org.apache.spark.sql.delta.TableFeature.allSupportedFeaturesMap();
    var unusedJson =
        Action.fromJson(
            new org.apache.spark.sql.delta.actions.SetTransaction("", 0, Option.empty()).json());
    var unusedRows = session.range(1).collect();
  }

  /** A table's schema and properties. */
  public record Definition(StructType schema, Map<String, String> properties) {}

  /**
   * One version of a table.
   *
   * @param changeFiles the number of files that a stream reads from this commit
   * @param movesFiles whether the commit adds or removes any file
   * @param properties the table's properties if this commit changed its definition; otherwise null
   * @param erases whether an erasure made the commit
   * @param restoresFiles whether the commit is a RESTORE that adds files and removes none
   */
  public record Commit(
      long version,
      long changeFiles,
      boolean movesFiles,
      @Nullable Map<String, String> properties,
      boolean erases,
      boolean restoresFiles) {

    public boolean changesRows() {
      return changeFiles > 0;
    }

    /** Whether a stream must read this commit. */
    public boolean isForStreams() {
      return changesRows() && !erases;
    }
  }

  Snapshot latest() {
    return log.update(false, Option.empty(), Option.empty());
  }

  public Definition definition() {
    return definitionOf(latest().metadata());
  }

  static Definition definitionOf(Metadata metadata) {
    return new Definition(
        metadata.schema(), new HashMap<>(CollectionConverters.asJava(metadata.configuration())));
  }

  public long version() {
    return latest().version();
  }

  public long files() {
    Snapshot table = latest();
    // The commit's checksum file has the number. If that file is missing, a Spark job counts.
    return table.checksumOpt().isDefined()
        ? table.checksumOpt().get().numFiles()
        : table.numOfFiles();
  }

  /**
   * Has Delta work out the state of each table's latest version, which it keeps, and which every
   * write and read needs.
   *
   * @param own a session that only this thread uses
   */
  public static void readStates(List<DeltaInternals> tables, SparkSession own) {
    SparkSession.setActiveSession(own);
    for (DeltaInternals table : tables) {
      try (SessionSettings tuned =
          new SessionSettings(own, table.files() < SHORT_LOG ? Tuning.forFewRows(own) : Map.of())) {
        var unused = table.latest().transactions();
      }
    }
  }

  public long bytes() {
    Snapshot table = latest();
    return table.checksumOpt().isDefined()
        ? table.checksumOpt().get().tableSizeBytes()
        : table.sizeInBytes();
  }

  public List<org.apache.hadoop.fs.Path> dataFiles() {
    return latest().allFiles().collectAsList().stream()
        .map(file -> file.absolutePath(log))
        .toList();
  }

  public List<Commit> commitsFrom(long version) {
    List<Commit> commits = new ArrayList<>();
    CollectionConverters.asJava(log.getChanges(version, Option.empty(), false))
        .forEachRemaining(
            commit -> {
              List<Action> actions = CollectionConverters.asJava(commit._2());
              commits.add(
                  new Commit(
                      (Long) commit._1(),
                      changeFiles(actions),
                      actions.stream().anyMatch(FileAction.class::isInstance),
                      actions.stream()
                          .filter(Metadata.class::isInstance)
                          .map(action -> definitionOf((Metadata) action).properties())
                          .findFirst()
                          .orElse(null),
                      actions.stream()
                          .anyMatch(
                              action ->
                                  action instanceof CommitInfo info
                                      && info.userMetadata().contains(HistoryEntry.ERASURE)),
                      actions.stream()
                              .anyMatch(
                                  action ->
                                      action instanceof CommitInfo info
                                          && "RESTORE".equals(info.operation())
                                          && !String.valueOf(info.userMetadata())
                                              .contains(DeltaVersions.REPEATING))
                          && actions.stream()
                              .anyMatch(
                                  org.apache.spark.sql.delta.actions.AddFile.class::isInstance)
                          && actions.stream()
                              .noneMatch(
                                  org.apache.spark.sql.delta.actions.RemoveFile.class
                                      ::isInstance)));
            });
    return commits;
  }

  /**
   * Returns the commits from a version on, like {@code DESCRIBE HISTORY} but without a Spark job.
   */
  public List<HistoryEntry> historyFrom(long version) {
    List<HistoryEntry> history = new ArrayList<>();
    CollectionConverters.asJava(log.getChanges(version, Option.empty(), false))
        .forEachRemaining(
            commit ->
                CollectionConverters.asJava(commit._2()).stream()
                    .filter(CommitInfo.class::isInstance)
                    .map(CommitInfo.class::cast)
                    .forEach(
                        info ->
                            history.add(
                                new HistoryEntry(
                                    (Long) commit._1(),
                                    String.valueOf(info.operation()),
                                    info.userMetadata().isDefined()
                                        ? info.userMetadata().get()
                                        : "",
                                    info.operationParameters() == null
                                        ? Map.of()
                                        : CollectionConverters.asJava(
                                            info.operationParameters())))));
    return history;
  }

  /** Whether the change feed was on at a version. False if that version is no longer in the log. */
  public boolean hadChangeFeedAt(long version) {
    return definitionAt(version)
        .filter(then -> DeltaProperty.isOn(then.properties(), DeltaProperty.CHANGE_FEED))
        .isPresent();
  }

  /** Empty if the version is no longer in the log. */
  public Optional<Definition> definitionAt(long version) {
    try {
      log.history().checkVersionExists(version, Option.empty(), true, false);
    } catch (Exception gone) {
      return Optional.empty();
    }
    return Optional.of(definitionOf(at(version).metadata()));
  }

  public Optional<String> commentAt(long version) {
    return Optional.ofNullable(at(version).metadata().description())
        .filter(comment -> !comment.isEmpty());
  }

  /** How long the log keeps a version. */
  public Duration retention() {
    return Duration.ofMillis(log.deltaRetentionMillis(latest().metadata()));
  }

  /**
   * Returns the rows for a Delta log checkpoint at one version, without the entries for removed
   * files.
   */
  public Dataset<Row> stateAt(long version) {
    return at(version)
        .stateDF()
        .where("remove IS NULL")
        .select("txn", "add", "remove", "metaData", "protocol", "domainMetadata");
  }

  Snapshot at(long version) {
    return log.getSnapshotAt(version, Option.empty(), Option.empty(), false);
  }

  /**
   * Counts the files that a stream reads from a commit. A merge that changed no row counts as 0,
   * even though it may have rewritten files.
   */
  static long changeFiles(List<Action> commit) {
    long feed = commit.stream().filter(AddCDCFile.class::isInstance).count();
    return feed > 0
            || commit.stream()
                .anyMatch(
                    action ->
                        action instanceof CommitInfo info
                            && CDCReader.shouldSkipFileActionsInCommit(info))
        ? feed
        : commit.stream()
            .filter(action -> action instanceof FileAction file && file.dataChange())
            .count();
  }

  /**
   * Sets properties without the checks of {@code ALTER TABLE}. The transactions of other writers
   * that are in progress then fail with a conflict.
   */
  public void setProperties(Map<String, String> properties) {
    OptimisticTransaction transaction =
        log.startTransaction(Option.empty(), Option.apply(latest()));
    Definition changed = definitionOf(transaction.metadata());
    changed.properties().putAll(properties);
    transaction.updateMetadata(
        with(transaction.metadata(), transaction.metadata(), changed), false);
    transaction.commit(
        seq(List.of()),
        new DeltaOperations.SetTableProperties(
            scala.collection.immutable.Map.from(CollectionConverters.asScala(properties))));
  }

  /**
   * Replaces the definition and every file in one commit, under the same table id. The files are
   * committed with {@code dataChange = false}, so that streams do not read the rows as new.
   *
   * @param rows called after the transaction has begun, so that any later commit is a conflict
   * @return false, with nothing changed, if another writer committed meanwhile
   */
  public boolean replace(
      DeltaInternals template,
      Supplier<Dataset<Row>> rows,
      BiFunction<Definition, Dataset<Row>, Definition> wanted)
      throws IOException {
    OptimisticTransaction transaction =
        log.startTransaction(Option.empty(), Option.apply(latest()));
    List<AddFile> old = CollectionConverters.asJava(transaction.filterFiles());
    transaction.readWholeTable();
    Dataset<Row> data = rows.get();
    Snapshot model = template.latest();
    transaction.updateProtocol(transaction.protocol().merge(seq(List.of(model.protocol()))));
    transaction.updateMetadataForNewTable(
        with(
            transaction.metadata(),
            model.metadata(),
            wanted.apply(definitionOf(transaction.metadata()), data)));

    List<AddFile> written =
        CollectionConverters.asJava(transaction.writeFiles(data)).stream()
            .map(AddFile.class::cast)
            .toList();

    List<Action> actions = new ArrayList<>();
    written.forEach(file -> actions.add(withDataChange(file, false)));
    old.forEach(file -> actions.add(file.removeWithTimestamp(System.currentTimeMillis(), false)));
    clusteringOf(model, transaction.snapshot()).ifPresent(actions::add);
    try {
      transaction.commit(
          seq(actions),
          new DeltaOperations.ReplaceTable(
              transaction.metadata(),
              false,
              false,
              true,
              Option.apply("lakespec rewrite"),
              Option.empty(),
              Option.empty(),
              Option.empty(),
              Option.empty(),
              Option.empty(),
              Option.empty()));
      return true;
    } catch (DeltaConcurrentModificationException lost) {
      for (AddFile file : written) {
        file.absolutePath(log)
            .getFileSystem(log.newDeltaHadoopConf())
            .delete(file.absolutePath(log), false);
      }
      return false;
    }
  }

  static AddFile withDataChange(AddFile file, boolean dataChange) {
    return file.copy(
        file.path(),
        file.partitionValues(),
        file.size(),
        file.modificationTime(),
        dataChange,
        file.stats(),
        file.tags(),
        file.deletionVector(),
        file.baseRowId(),
        file.defaultRowCommitVersion(),
        file.clusteringProvider(),
        file.copy$default$12(),
        file.copy$default$13());
  }

  /**
   * The action that gives a table the clustering of {@code model}, if either has ever been
   * clustered.
   */
  static Optional<Action> clusteringOf(Snapshot model, Snapshot table) {
    return Stream.concat(
            CollectionConverters.asJava(model.domainMetadata()).stream(),
            CollectionConverters.asJava(table.domainMetadata()).stream()
                .map(
                    domain ->
                        domain.copy(
                            domain.domain(),
                            "{\"clusteringColumns\":[],\"domainName\":\"delta.clustering\"}",
                            false)))
        .filter(domain -> domain.domain().equals("delta.clustering"))
        .findFirst()
        .map(Action.class::cast);
  }

  static Metadata with(Metadata identity, Metadata template, Definition definition) {
    return identity.copy(
        identity.id(),
        identity.name(),
        template.description(),
        identity.format(),
        definition.schema().json(),
        template.partitionColumns(),
        scala.collection.immutable.Map.from(CollectionConverters.asScala(definition.properties())),
        identity.createdTime());
  }

  static <T> scala.collection.immutable.Seq<T> seq(List<T> list) {
    return scala.jdk.javaapi.CollectionConverters.asScala(list).toList();
  }
}
