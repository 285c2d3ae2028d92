package dev.lakespec.compiler.internal.objects;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.StreamState;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.types.Column;
import java.util.List;

/**
 * Describes an entity's stream, so that a later plan can tell whether the stream can resume from
 * its checkpoint.
 */
public final class StreamStates {
  private StreamStates() {}

  public static StreamState of(Entity entity, Placement placement) {
    Query query = requireNonNull(entity.query());
    return new StreamState(
        entity.loading().mode().takesSnapshots()
            ? List.of("snapshots")
            : entity.reads().stream()
                .filter(TableRead::stream)
                .map(read -> source(read, placement))
                .toList(),
        Marks.digest(NormalSql.of(query.withoutStreamNames())),
        query.keepsState(),
        entity.loading().mode() instanceof Merge merge ? shapeOf(merge) : null);
  }

  /**
   * The name of a stream's source. A checkpoint identifies a file set by its folder, so the folder
   * is the name of a file set.
   */
  private static String source(TableRead read, Placement placement) {
    if (read.relation() instanceof Relation.Own own) {
      return placement.fileSet(read).isPresent()
          ? Location.written(requireNonNull(placement.locationOf(own.table())))
          : placement.nameOf(placement.model().storedIn(own)).toString();
    }
    return Location.written(placement.sqlOf(read.relation()));
  }

  private static StreamState.MergeShape shapeOf(Merge merge) {
    // After a change of type, two keys may become equal, and sequences may sort differently.
    // Widening an integer does neither, so all integer types count as INT.
    String types =
        merge.keysAndSequence().stream()
            .map(column -> column.type().kind().isInteger() ? "INT" : column.type().sql())
            .collect(joining(" "));
    return new StreamState.MergeShape(
        keysOf(merge.keys()),
        keysOf(merge.sequence()),
        types,
        merge.ignoresNulls(),
        merge.keepsHistory(),
        merge.history() == null ? List.of() : keysOf(merge.history().on()));
  }

  private static List<String> keysOf(List<Column> columns) {
    return List.copyOf(Column.index(columns).keySet());
  }
}
