package dev.lakespec.runtime.internal.engine.spark.delta;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.text.Json;
import dev.lakespec.runtime.internal.engine.spark.session.HistoryEntry;
import dev.lakespec.runtime.internal.engine.spark.session.SessionSettings;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.DeltaOperations;
import org.apache.spark.sql.delta.OptimisticTransaction;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.actions.AddCDCFile;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.delta.actions.CommitInfo;
import org.apache.spark.sql.delta.actions.DeletionVectorDescriptor;
import org.apache.spark.sql.delta.actions.DomainMetadata;
import org.apache.spark.sql.delta.actions.FileAction;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.actions.Protocol;
import org.apache.spark.sql.delta.actions.RemoveFile;
import org.apache.spark.sql.delta.actions.SetTransaction;
import org.apache.spark.sql.delta.util.JsonUtils;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Makes commits from the files and definitions of a table's earlier versions. It needs
 * delta-spark's internal API.
 */
public final class DeltaVersions {
  /** In the label of a commit that repeats another, this comes before the other's version. */
  static final String REPEATING = ", repeating version ";

  private final SparkSession session;
  private final DeltaInternals table;

  /** Reading a version takes a Spark job, so each is kept. */
  private final Map<Long, Snapshot> versions = new HashMap<>();

  private final Map<Long, Map<String, AddFile>> files = new HashMap<>();

  public DeltaVersions(SparkSession session, DeltaInternals table) {
    this.session = session;
    this.table = table;
  }

  private Snapshot at(long version) {
    Snapshot latest = table.latest();
    return latest.version() == version ? latest : versions.computeIfAbsent(version, table::at);
  }

  private Map<String, AddFile> filesOf(Snapshot version) {
    // The commit's checksum file lists the files of a small table.
    return files.computeIfAbsent(
        version.version(),
        any ->
            (version.checksumOpt().isDefined() && version.checksumOpt().get().allFiles().isDefined()
                    ? CollectionConverters.asJava(version.checksumOpt().get().allFiles().get())
                    : version.allFiles().collectAsList())
                .stream().collect(toMap(DeltaVersions::keyOf, file -> file)));
  }

  private static String keyOf(AddFile file) {
    return file.path() + " " + file.getDeletionVectorUniqueId();
  }

  private List<Action> actionsOf(long version) {
    return CollectionConverters.asJava(
        table.log.getChanges(version, Option.empty(), false).next()._2());
  }

  /** The files of the latest version. */
  public Set<Path> currentFiles() {
    return filesOf(table.latest()).values().stream().flatMap(this::pathsOf).collect(toSet());
  }

  /** The files that a version has. */
  public Set<Path> filesAt(long version) {
    return filesOf(at(version)).values().stream().flatMap(this::pathsOf).collect(toSet());
  }

  /** The files that a commit added, with those of its change feed. */
  public Set<Path> filesAddedIn(long version) {
    return actionsOf(version).stream()
        .filter(action -> action instanceof AddFile || action instanceof AddCDCFile)
        .flatMap(action -> pathsOf((FileAction) action))
        .collect(toSet());
  }

  private Stream<Path> pathsOf(FileAction file) {
    return Stream.concat(
        Stream.of(file.absolutePath(table.log)),
        Stream.ofNullable(file.deletionVector())
            .filter(DeletionVectorDescriptor::isOnDisk)
            .map(vector -> vector.absolutePath(table.log.dataPath())));
  }

  /** The last batch of a stream that a version had, or -1. */
  public long lastBatchAt(long version, String stream) {
    return CollectionConverters.asJava(at(version).setTransactions()).stream()
        .filter(last -> last.appId().equals(stream))
        .mapToLong(SetTransaction::version)
        .findFirst()
        .orElse(-1);
  }

  /**
   * Gives the table the files and the definition of an earlier version, in one commit, and returns
   * the new version. Unlike {@code RESTORE}, it can undo column mapping, and can make Delta take
   * batches again that it has already seen.
   *
   * @param lastBatches for some streams, by their ids, the last batch that is to count as written
   * @param properties changes the properties of that version
   */
  public long goBackTo(
      long version,
      Map<String, Long> lastBatches,
      UnaryOperator<Map<String, String>> properties,
      String label) {
    if (DeltaProperty.isOn(table.definition().properties(), DeltaProperty.APPEND_ONLY)) {
      labelled(
          label,
          () -> {
            table.setProperties(Map.of(DeltaProperty.APPEND_ONLY, "false"));
            return table.version();
          });
    }
    OptimisticTransaction transaction = begin();
    Snapshot then = at(version);
    Map<String, AddFile> wanted = filesOf(then);
    Map<String, AddFile> present = filesOf(transaction.snapshot());
    List<Action> actions = new ArrayList<>();
    wanted.values().stream()
        .filter(file -> !present.containsKey(keyOf(file)))
        .forEach(file -> actions.add(DeltaInternals.withDataChange(file, true)));
    present.values().stream()
        .filter(file -> !wanted.containsKey(keyOf(file)))
        .forEach(file -> actions.add(file.removeWithTimestamp(System.currentTimeMillis(), true)));
    lastBatches.forEach(
        (stream, batch) ->
            actions.add(
                new SetTransaction(stream, batch, Option.apply(System.currentTimeMillis()))));
    DeltaInternals.clusteringOf(then, transaction.snapshot()).ifPresent(actions::add);
    return commit(transaction, then.metadata(), properties, actions, version, label);
  }

  /**
   * Commits again what one commit of {@code source} did, so that a stream which had not read it
   * still can. The source is this table, or the one that it is a clone of.
   */
  public long repeat(
      DeltaVersions source,
      long version,
      UnaryOperator<Map<String, String>> properties,
      String label) {
    OptimisticTransaction transaction = begin();
    List<Action> original = source.actionsOf(version);
    boolean isForStreams = DeltaInternals.changeFiles(original) > 0;
    List<Action> actions = new ArrayList<>();
    Metadata metadata = transaction.metadata();
    for (Action action : original) {
      if (action instanceof Metadata changed) {
        metadata = changed;
      } else if (action instanceof Protocol protocol) {
        transaction.updateProtocol(
            transaction.protocol().merge(DeltaInternals.seq(List.of(protocol))));
      } else if (action instanceof FileAction file) {
        actions.add(
            source.copyOf(
                file,
                file.dataChange() && isForStreams,
                !source.table.log.dataPath().equals(table.log.dataPath())));
      } else if (action instanceof DomainMetadata domain
          && domain.domain().equals("delta.clustering")) {
        actions.add(action);
      }
    }
    return commit(transaction, metadata, properties, actions, version, label + REPEATING + version);
  }

  private Action copyOf(FileAction file, boolean dataChange, boolean isForAnotherTable) {
    JsonNode action = Json.read(file.json()).orElseThrow();
    ObjectNode fields = ((ObjectNode) action.elements().next()).put("dataChange", dataChange);
    if (file instanceof RemoveFile) {
      fields.put("deletionTimestamp", System.currentTimeMillis());
    }
    if (isForAnotherTable) {
      fields.put("path", file.absolutePath(table.log).toUri().toString());
      if (file.deletionVector() != null) {
        fields.set(
            "deletionVector",
            Json.read(
                    JsonUtils.mapper()
                        .valueToTree(
                            file.deletionVector().copyWithAbsolutePath(table.log.dataPath()))
                        .toString())
                .orElseThrow());
      }
    }
    return Action.fromJson(Json.line(action));
  }

  /** Makes a commit that changes nothing, and returns its version. */
  public long commitNothing(String label) {
    return labelled(
        label,
        () -> begin().commit(DeltaInternals.seq(List.of()), DeltaOperations.ManualUpdate$.MODULE$));
  }

  private OptimisticTransaction begin() {
    return table.log.startTransaction(Option.empty(), Option.apply(table.latest()));
  }

  /**
   * The definition was valid once, so Delta's checks of a change are not made. Identity columns
   * never give out a value again.
   */
  private long commit(
      OptimisticTransaction transaction,
      Metadata template,
      UnaryOperator<Map<String, String>> properties,
      List<Action> actions,
      long version,
      String label) {
    Metadata now = transaction.metadata();
    Metadata wanted =
        DeltaInternals.with(
            now,
            template,
            new DeltaInternals.Definition(
                withHighWaterMarks(template.schema(), now.schema()),
                properties.apply(DeltaInternals.definitionOf(template).properties())));
    DeltaOperations.Operation operation =
        new DeltaOperations.Restore(Option.apply(version), Option.empty());
    transaction.readWholeTable();
    if (wanted.equals(now)) {
      return labelled(label, () -> transaction.commit(DeltaInternals.seq(actions), operation));
    }
    transaction.newMetadata_$eq(Option.apply(wanted));
    scala.collection.immutable.Map<String, String> none =
        scala.collection.immutable.Map.from(CollectionConverters.asScala(Map.<String, String>of()));
    // An ordinary commit may not both change mapped columns and move files, if the table has a
    // change feed.
    return labelled(
        label,
        () ->
            (Long)
                transaction
                    .commitLarge(
                        session,
                        DeltaInternals.seq(actions).iterator(),
                        Option.apply(transaction.protocol()),
                        operation,
                        none,
                        none)
                    ._1());
  }

  private static StructType withHighWaterMarks(StructType wanted, StructType now) {
    String mark = DeltaInternals.HIGH_WATER_MARK;
    return new StructType(
        Arrays.stream(wanted.fields())
            .map(
                field ->
                    Arrays.stream(now.fields())
                        .filter(
                            same ->
                                same.name().equals(field.name())
                                    && same.metadata().contains(mark)
                                    && same.metadata()
                                        .map()
                                        .get(DeltaInternals.IDENTITY_STEP)
                                        .equals(
                                            field
                                                .metadata()
                                                .map()
                                                .get(DeltaInternals.IDENTITY_STEP)))
                        .findFirst()
                        .map(
                            same ->
                                field.copy(
                                    field.name(),
                                    field.dataType(),
                                    field.nullable(),
                                    new MetadataBuilder()
                                        .withMetadata(field.metadata())
                                        .putLong(mark, same.metadata().getLong(mark))
                                        .build()))
                        .orElse(field))
            .toArray(StructField[]::new));
  }

  private long labelled(String label, LongSupplier commit) {
    try (SessionSettings labelling =
        new SessionSettings(session, Map.of(HistoryEntry.LABEL_SETTING, label))) {
      return commit.getAsLong();
    }
  }

  /**
   * Puts {@code rows} in place of those that met a condition at an earlier version, unless that was
   * done under this id. The files are committed with {@code dataChange = false}, so that streams go
   * on. Returns false if another writer has since rewritten a file with such rows.
   */
  public boolean exchange(long version, String condition, Dataset<Row> rows, String id) {
    OptimisticTransaction transaction = begin();
    if (transaction.txnVersion(id) >= 0) {
      return true;
    }
    Snapshot then = at(version);
    List<AddFile> all = List.copyOf(filesOf(then).values());
    Set<Path> holding =
        rowsIn(then, all)
            .where(condition)
            .select(functions.input_file_name())
            .distinct()
            .collectAsList()
            .stream()
            .map(row -> new Path(URI.create(row.getString(0))))
            .collect(toSet());
    List<AddFile> old =
        all.stream().filter(file -> holding.contains(file.absolutePath(table.log))).toList();
    if (old.size() != holding.size()
        || !filesOf(transaction.snapshot())
            .keySet()
            .containsAll(old.stream().map(DeltaVersions::keyOf).toList())) {
      return false;
    }
    transaction.trackFilesRead(DeltaInternals.seq(old));
    List<Action> actions =
        new ArrayList<>(
            List.of(new SetTransaction(id, 0, Option.apply(System.currentTimeMillis()))));
    CollectionConverters.asJava(
            transaction.writeFiles(
                rowsIn(then, old).where("NOT (" + condition + ")").unionByName(rows)))
        .forEach(file -> actions.add(DeltaInternals.withDataChange((AddFile) file, false)));
    old.forEach(file -> actions.add(file.removeWithTimestamp(System.currentTimeMillis(), false)));
    labelled(
        HistoryEntry.REPLAY + id,
        () ->
            transaction.commit(DeltaInternals.seq(actions), DeltaOperations.ManualUpdate$.MODULE$));
    return true;
  }

  private Dataset<Row> rowsIn(Snapshot version, List<AddFile> files) {
    return table.log.createDataFrame(version, DeltaInternals.seq(files), false, Option.empty());
  }

  /** When a commit was made. */
  public Instant timeOf(long version) {
    return actionsOf(version).stream()
        .filter(CommitInfo.class::isInstance)
        .map(info -> Instant.ofEpochMilli(((CommitInfo) info).getTimestamp()))
        .findFirst()
        .orElse(Instant.EPOCH);
  }
}
