package dev.lakespec.compiler.internal.load.rows;

import dev.lakespec.compiler.internal.semantics.delta.PartitionValues;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The statements that look in a batch for values which a partition column will turn into NULL. */
public final class PartitionWarnings {
  private PartitionWarnings() {}

  public static List<BatchOperation> of(Entity entity) {
    List<BatchOperation> warnings = new ArrayList<>();
    for (Name partition : entity.storage().partitionedBy()) {
      Column column = Column.find(entity.columns(), partition.text()).orElseThrow();
      String name = Quote.name(column.name());
      PartitionValues.lost(column.type())
          .filter(any -> !needsIdentity(column, entity))
          .ifPresent(
              lost ->
                  warnings.add(
                      new BatchOperation.Warn(
                          "SELECT "
                              + name
                              + ", count(*) AS occurrences\nFROM "
                              + rowsWith(column, entity, lost)
                              + "\nGROUP BY 1",
                          "Delta stores an empty string in the partition column `"
                              + column.name()
                              + "` as NULL",
                          "put another value in its place, write `nullif("
                              + name
                              + ", '')` if NULL is meant, or use CLUSTER BY, which keeps it")));
    }
    return warnings;
  }

  /** The rows that are to be stored and have one of the {@code lost} values in the column. */
  private static String rowsWith(Column column, Entity entity, String lost) {
    List<String> stored = new ArrayList<>();
    if (CheckedRows.mayRejectRows(entity)) {
      stored.add(
          entity.isFlagged()
              ? "NOT " + CheckedRows.is(CheckedRows.DROPPED)
              : CheckedRows.is(CheckedRows.GOOD));
    }
    if (entity.loading().mode().deletion() != null) {
      stored.add("NOT " + Merge.DELETES.name());
    }
    String isLost = Quote.name(column.name()) + " IN " + lost;
    if (Column.find(entity.written(), column.name()).isPresent()) {
      return LoadScript.BATCH
          + "\n"
          + SqlFormat.condition("WHERE", "AND", Lists.plus(stored, isLost));
    }
    String given =
        SqlFormat.clause("SELECT", Column.quotedNames(entity.written()))
            + "\nFROM "
            + LoadScript.BATCH
            + (stored.isEmpty() ? "" : "\n" + SqlFormat.condition("WHERE", "AND", stored));
    return SqlFormat.block(
            List.of(
                SqlFormat.clause("SELECT", new CheckedRows(entity).filledIn(Set.of(column.key())))
                    + "\nFROM "
                    + SqlFormat.block(List.of(given))))
        + "\nWHERE "
        + isLost;
  }

  /**
   * Whether the column is generated from an identity column. An identity has no value before the
   * row is written, so such a column cannot be checked.
   */
  private static boolean needsIdentity(Column column, Entity entity) {
    return column.generation() instanceof Generation.Computed computed
        && Column.except(entity.columns(), entity.given()).stream()
            .anyMatch(
                other ->
                    other.generation() instanceof Generation.Identity
                        && NormalSql.namesIn(computed.expression()).contains(other.key()));
  }
}
