package dev.lakespec.compiler.internal.load;

import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.FullRefresh;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes the statements that load a streamed entity again from the start. */
public final class RefreshWriter {
  private RefreshWriter() {}

  public static boolean isAllowed(Entity entity) {
    return !"false"
        .equalsIgnoreCase(entity.storage().propertyValues().get(FullRefresh.RESET_ALLOWED));
  }

  public static FullRefresh of(Entity entity, Placement placement) {
    ObjectName table = placement.nameOf(entity.mainTable());
    List<EntityName> readers =
        placement.model().entities().values().stream()
            .filter(
                other ->
                    other.kind() != EntityKind.SINK
                        && other.reads().stream()
                            .anyMatch(
                                read ->
                                    read.stream()
                                        && read.entity().equals(Optional.of(entity.name()))))
            .map(Entity::mainTable)
            .toList();
    List<String> before = new ArrayList<>(mark(table, "a full refresh was cut short"));
    readers.forEach(
        reader ->
            before.addAll(
                mark(
                    placement.nameOf(reader),
                    "it streams from "
                        + entity.name()
                        + ", which was loaded again from the start")));
    List<String> emptying =
        entity.tables().stream()
            .map(each -> "DELETE FROM " + placement.nameOf(each).sql())
            .toList();
    List<String> after =
        Ddl.changeProperties(table, Map.of(), List.of(Marks.REFRESH, Marks.EARLIER_FLOWS));
    // No single batch has the rows of several queries, so their tables are emptied first.
    return entity.feeders().isEmpty()
        ? new FullRefresh(
            before, new LoadWriter(entity, placement, true).script().operations(), emptying, after)
        : new FullRefresh(Lists.concat(before, emptying), List.of(), List.of(), after);
  }

  private static List<String> mark(ObjectName table, String reason) {
    return Ddl.changeProperties(table, Map.of(Marks.REFRESH, reason), List.of());
  }
}
