package dev.lakespec.compiler.internal.flow;

import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.ddl.Ddl;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The statements that load a streamed entity again from the start. The table is marked first and
 * cleared last, so that a refresh which is cut short is asked for again.
 *
 * @param before marks the table, and the streamed entities that read it
 * @param firstBatch takes the place of the load's parts once, so that readers never see an empty
 *     table
 * @param withoutBatch empties the tables if the stream has no rows at all
 */
public record FullRefresh(
    List<String> before,
    List<LoadScript.Part> firstBatch,
    List<String> withoutBatch,
    List<String> after) {
  /** The property by which a table refuses a full refresh, as in DLT. */
  public static final String RESET_ALLOWED = "pipelines.reset.allowed";

  public static boolean isAllowed(Entity entity) {
    return !"false".equalsIgnoreCase(entity.storage().propertyValues().get(RESET_ALLOWED));
  }

  /** As they stand in a generated file. */
  public List<String> statements() {
    return Stream.of(
            labelled("before the first batch", before),
                firstBatch.stream().map(LoadScript.Part::statement).toList(),
            labelled("if there is no batch", withoutBatch), labelled("after the last batch", after))
        .flatMap(List::stream)
        .toList();
  }

  private static List<String> labelled(String when, List<String> statements) {
    return statements.stream().map(sql -> "-- lakespec: " + when + "\n" + sql).toList();
  }

  public static FullRefresh of(Entity entity, Placement placement) {
    ObjectName table = placement.nameOf(entity.mainTable());
    List<EntityName> readers =
        placement.model().entities().values().stream()
            .filter(
                other ->
                    other.reads().stream()
                        .anyMatch(
                            read ->
                                read.stream() && read.entity().equals(Optional.of(entity.name()))))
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
    return new FullRefresh(
        before,
        new LoadWriter(entity, placement, true).script().parts(),
        entity.tables().stream()
            .map(each -> "DELETE FROM " + placement.nameOf(each).sql())
            .toList(),
        Ddl.changeProperties(table, Map.of(), List.of(Marks.REFRESH)));
  }

  private static List<String> mark(ObjectName table, String reason) {
    return Ddl.changeProperties(table, Map.of(Marks.REFRESH, reason), List.of());
  }
}
