package dev.lakespec.compiler.internal.load;

import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.internal.load.rows.CheckedRows;
import dev.lakespec.compiler.internal.load.rows.RoutedRows;
import dev.lakespec.compiler.internal.load.rows.RowPipeline;
import dev.lakespec.compiler.internal.load.write.TableWrites;
import dev.lakespec.compiler.internal.load.write.WriteStrategy;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.sql.FreshName;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.upkeep.Replay;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the statements of {@code replay}: a load whose source is the entity's own quarantine. */
public final class ReplayWriter {
  private final Entity entity;
  private final Placement placement;
  private final RoutedRows rows;

  public ReplayWriter(Entity entity, Placement placement) {
    this.entity = entity;
    this.placement = placement;
    this.rows = new RoutedRows(entity, LoadScript.BATCH);
  }

  public Replay replay() {
    ObjectName table =
        placement.nameOf(
            entity.isFlagged() ? entity.mainTable() : Companion.ERROR.of(entity.name()));
    String quarantined = entity.isFlagged() ? Entity.FLAG.name() + " = 1" : "true";
    String stored =
        FreshName.of(
            "_stored", Column.index(Lists.concat(entity.given(), entity.columns())).keySet());
    String source =
        SqlFormat.query(
            SqlFormat.filled(
                "SELECT",
                Lists.plus(
                    entity.given().stream().map(this::asGiven).toList(), "struct(*) AS " + stored)),
            "FROM " + table.sql(),
            "WHERE " + quarantined);
    RowPipeline pipeline = RowPipeline.of(entity);
    List<BatchOperation> operations = new ArrayList<>(pipeline.beforeWrites(rows));
    operations.addAll(
        WriteStrategy.of(new TableWrites(entity, placement, false))
            .operations(
                entity.isFlagged()
                    ? new RoutedRows(entity, SqlFormat.block(List.of(rows.good(List.of("*")))))
                    : rows));
    operations.addAll(pipeline.afterWrites(rows));
    List<Column> columns = entity.columnsOf(entity.isFlagged() ? Companion.INPUT : Companion.ERROR);
    return new Replay(
        entity.name(),
        placement.nameOf(entity.mainTable()),
        table,
        quarantined,
        entity.given().stream()
            .collect(
                toMap(
                    Column::key,
                    column ->
                        Name.key(
                            entity
                                .hints()
                                .renames()
                                .getOrDefault(List.of(column.key()), column.key())))),
        new CheckedRows(entity).query(source, List.of(stored)),
        List.copyOf(operations),
        "SELECT count_if(_violations IS DISTINCT FROM "
            + stored
            + "._violations) FROM "
            + LoadScript.BATCH,
        rows.quarantined(
            Column.quotedNames(columns).stream()
                .map(name -> name.equals("_violations") ? name : stored + "." + name)
                .toList()),
        refusal());
  }

  /** A table with flagged rows stores them in its own types, which may be wider. */
  private String asGiven(Column column) {
    String name = Quote.name(column.name());
    return entity.isFlagged()
        ? "CAST(" + name + " AS " + column.type().sql() + ") AS " + name
        : name;
  }

  private @Nullable LakeFailure refusal() {
    if (entity.loading().mode().takesSnapshots()) {
      return new LakeFailure(
          "a row of a snapshot cannot be merged without the rest of that snapshot",
          "let the next snapshot put things right; or take all again with "
              + LakeFailure.refreshCommand(entity.name()));
    }
    return entity.given().stream()
        .filter(rows::isDeclassifiedByConversion)
        .findFirst()
        .map(
            column ->
                Replay.lacking(
                    entity.name(),
                    "its error table lacks the values of `"
                        + column.name()
                        + "` as they came, since the column is DECLASSIFIED only once it is converted"))
        .orElse(null);
  }
}
