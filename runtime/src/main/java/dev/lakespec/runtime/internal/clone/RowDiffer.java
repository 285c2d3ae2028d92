package dev.lakespec.runtime.internal.clone;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.PersonalMemory;
import dev.lakespec.program.lake.Program;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.upkeep.Comparison;
import dev.lakespec.program.upkeep.Difference;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.internal.lake.LiveLake;
import dev.lakespec.runtime.report.Compared;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares this environment's rows with another's. It changes nothing. */
public final class RowDiffer {
  private final LiveLake lake;
  private final Engine engine;
  private final Program source;
  private final Originals originals;
  private final List<String> notes = new ArrayList<>();

  /** An entity's rows in one environment, and the properties of the object that has them. */
  private record Found(Comparison.Side side, Map<String, String> properties) {}

  public RowDiffer(LiveLake lake, Program source) {
    this.lake = lake;
    this.engine = lake.engine();
    this.source = source;
    this.originals = new Originals(source, lake.program().address(), engine);
  }

  public Compared compare(Set<EntityName> selected) {
    List<Flow> flows =
        lake.program().job(Set.of()).flows().stream()
            .filter(
                flow ->
                    selected.contains(flow.entity())
                        && flow.kind() != EntityKind.FILES
                        && flow.sink() == null)
            .toList();
    if (originals.sharesCatalog() && source.naming().equals(lake.program().naming())) {
      throw new LakeFailure(
          "the tables of the environment `"
              + source.address().environment()
              + "` have the same names as this one's, so this connection cannot tell them apart",
          "give one of the two its own `schema_prefix` or `catalog`");
    }
    Set<EntityName> guarded =
        lake.program().protectedTables().stream().map(lake.program()::ownerOf).collect(toSet());
    List<Difference> differences = new ArrayList<>();
    boolean foundAny = false;
    for (Flow flow : flows) {
      lake.progress().starting("comparing " + flow.entity(), flows.indexOf(flow), flows.size());
      try {
        Optional<Found> after = here(flow);
        Optional<Found> before = there(flow);
        foundAny |= before.isPresent();
        if (after.isEmpty()) {
          notes.add(
              flow.entity() + " is not compared, since this environment does not have it yet");
        } else if (before.isEmpty()
            && flow.kind() == EntityKind.VIEW
            && !originals.sharesCatalog()) {
          notes.add(flow.entity() + " is not compared, since it is a view in another metastore");
        } else {
          // A view shows what it reads with no mask.
          boolean isGuarded =
              originals.of(flow.entity()).stream().anyMatch(Originals.Original::guarded)
                  || guarded.contains(flow.entity())
                  || (flow.kind() == EntityKind.VIEW
                      && !Collections.disjoint(
                          lake.program().dependencies().withUpstream(List.of(flow.entity())),
                          guarded));
          differences.add(compare(flow, before, after.get(), isGuarded));
        }
      } catch (LakeFailure failure) {
        throw failure.hiding(List.of()).in("cannot compare " + flow.entity());
      }
    }
    if (!foundAny && !differences.isEmpty()) {
      notes.add(
          "no table of the environment `"
              + source.address().environment()
              + "` was found, so every row counts as added");
    }
    return new Compared(differences, notes);
  }

  private Optional<Found> here(Flow flow) {
    List<ObjectName> names =
        new ArrayList<>(List.of(lake.program().naming().nameOf(flow.entity())));
    lake.program().catalog().tables().stream()
        .filter(table -> !flow.stored().isEmpty() && table.name().equals(flow.stored().get(0)))
        .forEach(
            table ->
                Stream.concat(
                        Stream.of(table.name()), Stream.ofNullable(table.hints().renamedFrom()))
                    .forEach(names::add));
    return names.stream()
        .distinct()
        .flatMap(
            name ->
                originals
                    .propertiesOf(name)
                    .map(properties -> found(name.sql(), name, properties))
                    .stream())
        .findFirst();
  }

  private Optional<Found> there(Flow flow) {
    ObjectName name = source.naming().nameOf(flow.entity());
    return originals.of(flow.entity()).stream()
        .filter(
            table ->
                table.declaredAs().equals(flow.entity())
                    || table.properties().containsKey(Marks.LOAD))
        .findFirst()
        .map(table -> found(table.sql(), table.name(), table.properties()))
        .or(
            () ->
                Optional.of(name)
                    .filter(any -> originals.sharesCatalog())
                    .flatMap(originals::propertiesOf)
                    .map(properties -> found(name.sql(), name, properties)));
  }

  /** Of a table with flagged rows, only the good ones belong to the entity. */
  private Found found(String sql, ObjectName name, Map<String, String> properties) {
    Map<String, String> types = new LinkedHashMap<>();
    engine
        .execute("DESCRIBE QUERY SELECT * FROM " + sql)
        .values()
        .forEach(column -> types.put(column.get(0).asText(), column.get(1).asText()));
    List<String> flagging = List.of("delete_flg", "_violations", "_rejected_at");
    if (!name.last().endsWith(Companion.INPUT.suffix()) || !types.keySet().containsAll(flagging)) {
      return new Found(new Comparison.Side(sql, types), properties);
    }
    flagging.forEach(types::remove);
    return new Found(new Comparison.Side(sql + " WHERE delete_flg = 0", types), properties);
  }

  private Difference compare(Flow flow, Optional<Found> before, Found after, boolean isGuarded) {
    Set<String> hidden = new HashSet<>(flow.sensitive());
    Stream.concat(before.stream(), Stream.of(after))
        .flatMap(found -> PersonalMemory.read(found.properties()).rows().stream())
        .filter(held -> held.subject().isEmpty())
        .forEach(held -> hidden.add(held.column()));
    Comparison comparison =
        lake.program()
            .comparison(
                flow.entity(),
                before
                    .map(Found::side)
                    .orElse(
                        new Comparison.Side(
                            "(SELECT * FROM " + after.side().sql() + " LIMIT 0)",
                            after.side().types())),
                after.side(),
                hidden);
    Comparison.ByKey byKey = comparison.byKey();
    if (byKey != null && !engine.execute(byKey.repeated()).isEmpty()) {
      notes.add(flow.entity() + " is compared as multisets, since some rows share a key");
      byKey = null;
    }
    Comparison.Queries queries = byKey == null ? comparison.asMultisets() : byKey.queries();
    List<Long> counts =
        engine.execute(queries.counts()).values().get(0).stream().map(JsonNode::asLong).toList();
    Map<String, Long> byColumn = new LinkedHashMap<>();
    IntStream.range(3, counts.size())
        .filter(at -> counts.get(at) > 0)
        .forEach(at -> byColumn.put(comparison.columns().get(at - 3), counts.get(at)));
    return new Difference(
        flow.entity(),
        byKey == null ? List.of() : byKey.key(),
        counts.get(0),
        counts.get(1),
        counts.get(2),
        byColumn,
        comparison.addedColumns(),
        comparison.removedColumns(),
        isGuarded || counts.stream().allMatch(count -> count == 0)
            ? Rows.NONE
            : engine.execute(queries.examples()));
  }
}
