package dev.lakespec.compiler.internal.load;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.load.rows.PartitionWarnings;
import dev.lakespec.compiler.internal.load.rows.RoutedRows;
import dev.lakespec.compiler.internal.load.rows.RowPipeline;
import dev.lakespec.compiler.internal.load.source.Source;
import dev.lakespec.compiler.internal.load.write.ReplaceChanged;
import dev.lakespec.compiler.internal.load.write.TableWrites;
import dev.lakespec.compiler.internal.load.write.WriteStrategy;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.PartialRefresh;
import dev.lakespec.compiler.model.WriteMode;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.load.Inputs;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.load.Snapshots;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the load of one entity from its three parts: a source, a row pipeline and a write
 * strategy.
 */
final class LoadWriter {
  private final Entity entity;
  private final Source source;
  private final RowPipeline pipeline;
  private final TableWrites writes;

  /**
   * If {@code fromStart} is true, the load replaces the table's rows even where it would otherwise
   * add to them, as a full refresh does.
   */
  LoadWriter(Entity entity, Placement placement, boolean fromStart) {
    this.entity = entity;
    this.source = Source.of(entity, placement);
    this.pipeline = RowPipeline.of(entity);
    this.writes =
        new TableWrites(
            entity, placement, fromStart || entity.loading().mode() == WriteMode.Insert.OVERWRITE);
  }

  LoadScript script() {
    if (insertsDirectly()) {
      return directInsert();
    }
    RoutedRows rows = new RoutedRows(entity, LoadScript.BATCH);
    List<BatchOperation> operations = new ArrayList<>(pipeline.beforeWrites(rows));
    // Write the good rows first. If Delta rejects them, no companion table may hold a part of the
    // batch, because the next attempt may run under a corrected spec that routes the rows
    // differently.
    operations.addAll(holdsForCompanions(rows));
    operations.addAll(WriteStrategy.of(writes).operations(rows));
    operations.addAll(writesToCompanions(rows));
    operations.addAll(pipeline.afterWrites(rows));
    return new LoadScript(
        source.query().files(),
        pipeline.query(source.query().sql()),
        source.checkpoint(),
        List.copyOf(operations),
        inputs(),
        snapshots());
  }

  private @Nullable Snapshots snapshots() {
    if (!(entity.loading().mode() instanceof Merge merge) || merge.snapshots() == null) {
      return null;
    }
    List<Snapshots.InFiles> files = new ArrayList<>();
    for (FileSource set : source.query().files()) {
      String pairs =
          merge.snapshots().files().getOrDefault(set.entity(), List.of()).stream()
              .distinct()
              .map(
                  value ->
                      "SELECT "
                          + value
                          + " AS snapshot, "
                          + FileSource.METADATA
                          + ".file_path AS file, count(*) AS row_count\nFROM "
                          + Quote.name(set.view())
                          + "\nGROUP BY 1, 2")
              .collect(joining("\nUNION ALL\n"));
      if (!pairs.isEmpty()) {
        files.add(new Snapshots.InFiles(set.view(), pairs));
      }
    }
    return new Snapshots(
        merge.sequence().get(0).name(), merge.sequence().get(0).type().bare().sql(), files);
  }

  private @Nullable Inputs inputs() {
    return InputsWriter.of(
        entity,
        writes.placement(),
        this::partialWrites,
        insertsDirectly() ? new RoutedRows(entity, LoadScript.BATCH).counts() : null);
  }

  private boolean insertsDirectly() {
    return source instanceof Source.Whole && pipeline instanceof RowPipeline.Unchecked;
  }

  /** The writes of {@code REFRESH BY}, in the order of those of the whole load. */
  private List<String> partialWrites(PartialRefresh refresh) {
    RoutedRows rows = new RoutedRows(entity, LoadScript.BATCH);
    ReplaceChanged replace = new ReplaceChanged(refresh, writes);
    String main =
        entity.isFlagged()
            ? replace.into(
                entity.mainTable(),
                Lists.concat(Lists.plus(entity.converted(), Entity.FLAG), Entity.ERROR_COLUMNS),
                rows.flagged())
            : replace.into(entity.name(), entity.written(), rows.good());
    return Lists.concat(
        List.of(main),
        companionRows(rows).stream()
            .map(
                each ->
                    replace.into(
                        each.companion().of(entity.name()),
                        entity.columnsOf(each.companion()),
                        each.query()))
            .toList());
  }

  /**
   * The load of a recomputed entity with no row checks: one statement inserts the query's rows,
   * which are then counted in the table.
   */
  private LoadScript directInsert() {
    BoundQuery query = source.query();
    List<BatchOperation> warnings = PartitionWarnings.of(entity);
    // A warning must see the same rows as the write. So if there are warnings, the query is
    // evaluated once, as a batch that both read.
    String batch = warnings.isEmpty() ? null : query.sql();
    return new LoadScript(
        query.files(),
        batch,
        null,
        Lists.concat(
            warnings,
            List.of(
                writes.insert(
                    entity.name(),
                    batch == null ? query.sql() : "SELECT * FROM " + LoadScript.BATCH),
                new BatchOperation.Count(
                    new RoutedRows(entity, writes.placement().nameOf(entity.name()).sql())
                        .counts()))),
        inputs(),
        null);
  }

  /**
   * The rows for one companion table, and the view that holds them while a batch of a stream is
   * written.
   */
  private record CompanionRows(Companion companion, String query, String view) {}

  private List<CompanionRows> companionRows(RoutedRows rows) {
    return entity.loading().companions().stream()
        .filter(companion -> companion != Companion.EVENTS && !entity.isFlagged())
        .map(
            companion ->
                companion == Companion.ERROR
                    ? new CompanionRows(companion, rows.quarantined(), "rejected")
                    : new CompanionRows(companion, rows.all(), "received"))
        .toList();
  }

  private List<BatchOperation> holdsForCompanions(RoutedRows rows) {
    return source instanceof Source.Streamed
        ? companionRows(rows).stream()
            .<BatchOperation>map(each -> new BatchOperation.Hold(each.query(), each.view()))
            .toList()
        : List.of();
  }

  private List<BatchOperation> writesToCompanions(RoutedRows rows) {
    return companionRows(rows).stream()
        .map(
            each ->
                writes.insert(
                    each.companion().of(entity.name()),
                    source instanceof Source.Streamed
                        ? "SELECT * FROM " + each.view()
                        : each.query()))
        .toList();
  }
}
