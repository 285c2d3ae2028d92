package dev.lakespec.runtime.internal.engine.spark;

import static java.util.Objects.requireNonNull;

import dev.lakespec.program.catalog.FlowMemory;
import dev.lakespec.program.catalog.FlowState;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.text.Display;
import dev.lakespec.runtime.engine.Cloner;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.engine.Erasing;
import dev.lakespec.runtime.engine.LiveCatalog;
import dev.lakespec.runtime.engine.Loader;
import dev.lakespec.runtime.engine.Migrator;
import dev.lakespec.runtime.engine.Progress;
import dev.lakespec.runtime.engine.Replayer;
import dev.lakespec.runtime.engine.Rewinder;
import dev.lakespec.runtime.internal.catalog.MetastoreCatalog;
import dev.lakespec.runtime.internal.engine.spark.delta.DeltaInternals;
import dev.lakespec.runtime.internal.engine.spark.delta.SparkMetastore;
import dev.lakespec.runtime.internal.engine.spark.erase.SparkErasing;
import dev.lakespec.runtime.internal.engine.spark.migrate.SparkMigrator;
import dev.lakespec.runtime.internal.engine.spark.migrate.StreamOffsets;
import dev.lakespec.runtime.internal.engine.spark.rewind.SparkCloner;
import dev.lakespec.runtime.internal.engine.spark.rewind.SparkReplayer;
import dev.lakespec.runtime.internal.engine.spark.rewind.SparkRewinder;
import dev.lakespec.runtime.internal.engine.spark.session.Folders;
import dev.lakespec.runtime.internal.engine.spark.session.HistoryEntry;
import dev.lakespec.runtime.internal.engine.spark.session.Lease;
import dev.lakespec.runtime.internal.engine.spark.session.ReadAhead;
import dev.lakespec.runtime.internal.engine.spark.session.SparkErrors;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import dev.lakespec.runtime.internal.engine.spark.session.TableLog;
import dev.lakespec.runtime.internal.engine.spark.session.Tuning;
import dev.lakespec.runtime.internal.engine.spark.stream.BatchLog;
import dev.lakespec.runtime.internal.engine.spark.stream.SessionLoader;
import dev.lakespec.runtime.internal.engine.spark.stream.WrittenBatches;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.CollationAwareUTF8String;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The engine that runs on a Spark session which Lakespec started. */
public final class SparkEngine extends SessionLoader implements Engine {
  private static final long SMALL_BYTES = 4 << 20;

  private static final AtomicBoolean IS_WARM = new AtomicBoolean();

  private final SparkMetastore metastore;
  private final Runnable onClose;
  private final int entitiesAtOnce;
  private @Nullable Lease lease;

  /** An engine that does one thing at a time. */
  public SparkEngine(SparkSession session, Path projectFolder, Runnable onClose) {
    this(session, projectFolder, 1, onClose);
  }

  public SparkEngine(
      SparkSession session, Path projectFolder, int entitiesAtOnce, Runnable onClose) {
    super(new SparkStatements(session, projectFolder.toString(), false, PackedRows::checkpoint));
    this.metastore = new SparkMetastore(spark);
    this.onClose = onClose;
    this.entitiesAtOnce = entitiesAtOnce;
  }

  @Override
  public int entitiesAtOnce() {
    return entitiesAtOnce;
  }

  /**
   * Each thread gets a session of its own, since a load makes temporary views and changes settings.
   */
  @Override
  public Loader forThisThread() {
    SparkSession own = copyOfSession();
    SparkSession.setActiveSession(own);
    return new SparkEngine(own, Path.of(spark.projectFolder()), entitiesAtOnce, () -> {});
  }

  /** Opening the metastore takes seconds on one core, so Delta's classes are loaded on another. */
  @Override
  public void expectWrites() {
    if (IS_WARM.getAndSet(true)) {
      return;
    }
    try (ReadAhead first = ReadAhead.start(() -> DeltaInternals.loadClasses(spark.session()))) {
      SparkErrors.run(metastore::catalog);
    }
    // The first call of lower or upper would otherwise wait over a second for Unicode's tables.
    Thread cases =
        new Thread(
            () -> CollationAwareUTF8String.toLowerCase(UTF8String.EMPTY_UTF8), "lakespec-ahead");
    cases.setDaemon(true);
    cases.start();
  }

  private SparkSession copyOfSession() {
    return ((org.apache.spark.sql.classic.SparkSession) spark.session()).cloneSession();
  }

  @Override
  public LiveCatalog catalog() {
    return new MetastoreCatalog(metastore, SparkEngine::guarded);
  }

  private static <T> T guarded(Supplier<T> work) {
    return SparkErrors.guard(work::get);
  }

  @Override
  public Optional<Migrator> migrator() {
    return Optional.of(new SparkMigrator(metastore));
  }

  /**
   * Reads the properties straight from the Delta log, so that a plan need not wait for
   * delta-spark's classes to initialize.
   */
  @Override
  public Map<String, String> propertiesOf(ObjectName table) {
    return SparkErrors.guard(
        () ->
            metastore.catalog().tableExists(table.parent().last(), table.last())
                ? metastore.logs().read(table, metastore.pathOf(table), null).properties()
                : Map.of());
  }

  /** A question about one checkpoint. */
  private interface Question {
    boolean holdsFor(org.apache.hadoop.fs.Path checkpoint) throws IOException;
  }

  /**
   * Whether the answer is yes for any query that feeds a table. A renamed flow's checkpoint keeps
   * its old name until the next run.
   */
  private boolean forAnyCheckpoint(Table table, Question question) {
    String own = table.mark(Marks.CHECKPOINT);
    Set<String> names = new TreeSet<>(FlowState.allOf(table).keySet());
    names.addAll(FlowMemory.in(table.properties()).renamed().values());
    return own != null
        && names.stream()
            .anyMatch(
                name ->
                    SparkErrors.guard(
                        () ->
                            question.holdsFor(
                                spark.qualified(Inflow.checkpointOf(Location.of(own), name)))));
  }

  @Override
  public boolean hasUnreadRows(Table reader, Table source) {
    return source.registered()
        && forAnyCheckpoint(
            reader,
            checkpoint ->
                new StreamOffsets(metastore, checkpoint)
                    .unread(source.name()).stream().anyMatch(DeltaInternals.Commit::isForStreams));
  }

  @Override
  public boolean hasUnsentRows(String checkpoint, Table source) {
    return source.registered()
        && SparkErrors.guard(
            () ->
                new StreamOffsets(metastore, spark.qualified(checkpoint))
                    .hasUnsentRows(source.name(), Long.MAX_VALUE));
  }

  @Override
  public boolean hasUnreadRowsBeforeFeed(Table reader, Table source) {
    return source.registered()
        && forAnyCheckpoint(
            reader,
            checkpoint ->
                new StreamOffsets(metastore, checkpoint).hasUnreadRowsBeforeFeed(source.name()));
  }

  @Override
  public boolean hasHalfWrittenBatch(Table table) {
    return forAnyCheckpoint(
        table,
        checkpoint -> {
          BatchLog batches = new BatchLog(new Folders(spark), checkpoint);
          long unfinished = batches.unfinished();
          // A load writes this table before the entity's other tables, so checking this one is
          // enough.
          return unfinished >= 0
              && new WrittenBatches(batches.streamId(), null, delta(table).historyFrom(0))
                  .last()
                  .filter(last -> last.batch() == unfinished)
                  .isPresent();
        });
  }

  @Override
  public Optional<String> sizeOf(Table table) {
    return SparkErrors.guard(
        () -> {
          DeltaInternals delta = delta(table);
          return Optional.of(
              Display.count(delta.files(), "file") + ", " + Display.bytes(delta.bytes()));
        });
  }

  private DeltaInternals delta(Table table) throws IOException {
    return table.registered()
        ? metastore.delta(table.name())
        : new DeltaInternals(
            spark.session(), spark.qualified(requireNonNull(table.location())).toString());
  }

  @Override
  public Optional<Erasing> erasing(List<String> values) {
    return Optional.of(SparkErrors.guard(() -> new SparkErasing(metastore, values)));
  }

  @Override
  public Optional<Rewinder> rewinder() {
    return Optional.of(new SparkRewinder(metastore));
  }

  @Override
  public Optional<Replayer> replayer() {
    return Optional.of(new SparkReplayer(metastore));
  }

  @Override
  public Optional<Cloner> cloner() {
    return Optional.of(new SparkCloner(metastore));
  }

  @Override
  protected Tables tables() {
    return new Tables() {

      @Override
      public TableLog logOf(ObjectName table) {
        return new TableLog() {
          @Override
          public String id() {
            return metastore.logs().idOf(metastore.pathOf(table));
          }

          @Override
          public long version() {
            return metastore.delta(table).version();
          }

          @Override
          public List<HistoryEntry> from(long version) {
            return metastore.delta(table).historyFrom(version);
          }
        };
      }

      @Override
      public ReadAhead readAhead(List<ObjectName> needed) {
        if (entitiesAtOnce == 1) {
          return ReadAhead.NONE;
        }
        List<DeltaInternals> logs = needed.stream().map(metastore::delta).toList();
        SparkSession own = copyOfSession();
        return ReadAhead.start(() -> DeltaInternals.readStates(logs, own));
      }

      @Override
      public Map<String, String> tuningFor(Dataset<Row> batch, Flow flow) {
        // Catalyst's estimate errs towards too large: that of a join is the product of its sides.
        if (batch.queryExecution().analyzed().stats().sizeInBytes().doubleValue() < SMALL_BYTES
            && flow.stored().stream().mapToLong(table -> metastore.delta(table).bytes()).sum()
                < SMALL_BYTES) {
          return Tuning.forFewRows(batch.sparkSession());
        }
        return flow.companions().containsKey(Companion.EVENTS)
            ? Tuning.forMerging(batch.sparkSession())
            : Map.of();
      }

      @Override
      public boolean mayHaveRows(ObjectName table) {
        return metastore.delta(table).files() > 0;
      }

      @Override
      public boolean isReadToItsEnd(org.apache.hadoop.fs.Path checkpoint, ObjectName source)
          throws IOException {
        return new StreamOffsets(metastore, checkpoint).isAtEndOf(source);
      }

      @Override
      public boolean wasRefreshed(org.apache.hadoop.fs.Path checkpoint, ObjectName source)
          throws IOException {
        return new StreamOffsets(metastore, checkpoint).wasRefreshed(source);
      }

      @Override
      public boolean passRestores(org.apache.hadoop.fs.Path checkpoint, ObjectName source)
          throws IOException {
        return new StreamOffsets(metastore, checkpoint).passRestores(source);
      }

      @Override
      public Optional<String> prepareSource(
          org.apache.hadoop.fs.Path checkpoint,
          ObjectName source,
          boolean readsFeed,
          boolean edited)
          throws IOException {
        return new StreamOffsets(metastore, checkpoint).prepare(source, readsFeed, edited);
      }
    };
  }

  @Override
  public void lease(String folder, String purpose, Progress progress) {
    lease = Lease.take(spark, folder, purpose, progress);
  }

  @Override
  public void close() {
    try {
      if (lease != null) {
        lease.close();
      }
    } finally {
      onClose.run();
    }
  }
}
