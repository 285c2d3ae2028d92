package dev.lakespec.compiler.internal.layout;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.Merge;
import dev.lakespec.compiler.internal.model.Query;
import dev.lakespec.compiler.internal.model.Relation;
import dev.lakespec.compiler.internal.model.TableRead;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.sql.NormalSql;
import dev.lakespec.compiler.internal.text.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The marks by which a plan sees whether a stream can go on from its checkpoint. */
final class LoadMarks {
  private LoadMarks() {}

  static Map<String, String> of(Entity entity, Placement placement) {
    Query query = requireNonNull(entity.query());
    Map<String, String> marks = new HashMap<>();
    marks.put(
        Marks.STREAMS,
        Marks.join(
            entity.reads().stream()
                .filter(TableRead::stream)
                .map(read -> source(read, placement))
                .toList()));
    marks.put(
        Marks.QUERY,
        (query.keepsState() ? Marks.STATEFUL : "")
            + Marks.digest(NormalSql.of(query.withoutStreamNames())));
    marks.put(Marks.CHECKPOINT, Location.written(placement.checkpointOf(entity.name())));
    if (entity.loading().merge() != null) {
      marks.put(Marks.MERGE, merge(entity.loading().merge()));
    }
    return marks;
  }

  /** A checkpoint knows a file set by its folder, so that is what must stay the same. */
  private static String source(TableRead read, Placement placement) {
    if (read.relation() instanceof Relation.Own own) {
      return placement.fileSet(read).isPresent()
          ? Location.written(requireNonNull(placement.locationOf(own.table())))
          : placement.nameOf(placement.model().storedIn(own)).toString();
    }
    return Location.written(placement.sqlOf(read.relation()));
  }

  private static String merge(Merge merge) {
    List<String> parts = new ArrayList<>();
    Column.index(merge.keys()).keySet().forEach(key -> parts.add("key=" + key));
    Column.index(merge.sequence()).keySet().forEach(key -> parts.add("sequence=" + key));
    // In another type, keys may fall together and sequences sort otherwise. A wider integer changes
    // neither.
    parts.add(
        merge.keysAndSequence().stream()
            .map(column -> column.type().sql().replaceFirst("^(TINY|SMALL|BIG)INT$", "INT"))
            .collect(joining(" ", "as ", "")));
    if (merge.history() != null) {
      parts.add("history");
      Column.index(merge.history().on()).keySet().forEach(key -> parts.add("on=" + key));
    }
    return Marks.join(parts);
  }
}
