package dev.lakespec.compiler.internal.objects;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Feeder;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.program.catalog.FlowState;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.StreamState;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.Inflow;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Describes an entity's stream, so that a later plan can tell whether the stream can resume from
 * its checkpoint.
 */
public final class StreamStates {
  private StreamStates() {}

  /**
   * The marks that describe the queries of a streamed entity.
   *
   * @param naming the name under which a query has its checkpoint
   * @param further what else the checkpoint of each query depends on
   */
  public static Map<String, String> marksOf(
      Entity entity, Placement placement, Function<Feeder, String> naming, List<String> further) {
    SortedMap<String, FlowState> flows = new TreeMap<>();
    entity
        .feeders()
        .forEach(
            feeder ->
                flows.put(naming.apply(feeder), stateOf(feeder.query(), feeder.once(), placement)));
    if (flows.isEmpty()) {
      FlowState own = stateOf(requireNonNull(entity.query()), false, placement);
      flows.put(
          Inflow.OWN_QUERY,
          entity.loading().mode().takesSnapshots() ? own.withSources(List.of("snapshots")) : own);
    }
    flows.replaceAll((name, flow) -> flow.withSources(Lists.concat(flow.sources(), further)));
    FlowState own = flows.remove(Inflow.OWN_QUERY);
    StreamState.MergeShape shape =
        entity.loading().mode() instanceof Merge merge ? shapeOf(merge) : null;
    Map<String, String> marks =
        (own == null
                ? StreamState.withoutQuery(shape)
                : new StreamState(own.sources(), own.query(), own.keepsState(), shape))
            .marks();
    if (!flows.isEmpty()) {
      marks.put(Marks.FLOWS, Marks.json(Json.tree(flows)));
    }
    return marks;
  }

  private static FlowState stateOf(Query query, boolean once, Placement placement) {
    return new FlowState(
        (once
                ? placement.model().throughViews(query.reads()).stream()
                : query.reads().stream().filter(TableRead::stream).map(TableRead::relation))
            .map(read -> source(read, placement))
            .toList(),
        Marks.digest(NormalSql.of(query.withoutStreamNames(placement.model()::readsTopic))),
        query.keepsState(),
        once);
  }

  /**
   * The name of a stream's source. A checkpoint identifies a file set by its folder, so the folder
   * is the name of a file set.
   */
  private static String source(Relation relation, Placement placement) {
    if (relation instanceof Relation.Own own) {
      return requireNonNull(placement.model().entities().get(own.entity())).kind()
              == EntityKind.FILES
          ? Location.written(placement.addressOf(own.table()))
          : placement.nameOf(placement.model().storedIn(own)).toString();
    }
    return Location.written(placement.sqlOf(relation));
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
