package dev.lakespec.compiler.internal.target.pipeline;

import dev.lakespec.compiler.internal.objects.CatalogBuilder;
import dev.lakespec.compiler.internal.objects.StreamStates;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.FlowState;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.catalog.View;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.ObjectName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The tables and views that a pipeline owns, with marks that say how each table is loaded. These
 * marks are only compared, and never stored.
 */
final class PipelineCatalog {
  private PipelineCatalog() {}

  static Catalog of(Placement placement) {
    CatalogBuilder objects = new CatalogBuilder(placement);
    List<Table> tables = new ArrayList<>();
    List<View> views = new ArrayList<>();
    for (Entity entity : placement.model().entities().values()) {
      if (placement.environment().isInPipeline(entity)) {
        views.addAll(objects.views(entity));
        // AUTO CDC stores the events of a merge itself, so a pipeline has no events table.
        ObjectName events =
            entity.has(Companion.EVENTS)
                ? placement.nameOf(Companion.EVENTS.of(entity.name()))
                : null;
        Map<String, String> marks = marksOf(entity, placement);
        objects.tables(entity).stream()
            .filter(table -> !table.name().equals(events))
            .forEach(table -> tables.add(table.with(marks, List.of())));
      }
    }
    return new Catalog(List.of(), tables, views, Map.of());
  }

  private static Map<String, String> marksOf(Entity entity, Placement placement) {
    Map<String, String> marks = Marks.of(placement.lake());
    marks.put(Marks.LOAD, entity.kind() == EntityKind.STREAMED ? Marks.STREAMED : Marks.RECOMPUTED);
    if (entity.kind() == EntityKind.STREAMED) {
      marks.putAll(
          StreamStates.marksOf(
              entity,
              placement,
              PrivateNames::checkpointOf,
              entity.exceedsDltExpectations()
                  ? List.of(FlowState.THROUGH_CHECKED_ROWS)
                  : List.of()));
    }
    return marks;
  }
}
