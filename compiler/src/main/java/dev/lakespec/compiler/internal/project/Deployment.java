package dev.lakespec.compiler.internal.project;

import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.PersonalMemory;
import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.compiler.internal.flow.AssertionQuery;
import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.flow.FullRefresh;
import dev.lakespec.compiler.internal.flow.Job;
import dev.lakespec.compiler.internal.flow.Records;
import dev.lakespec.compiler.internal.flow.RunLog;
import dev.lakespec.compiler.internal.layout.CatalogLayout;
import dev.lakespec.compiler.internal.layout.LoadRules;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.output.GeneratedFiles;
import dev.lakespec.compiler.internal.plan.PipelinePlanner;
import dev.lakespec.compiler.internal.plan.Plan;
import dev.lakespec.compiler.internal.plan.StoredValues;
import dev.lakespec.compiler.internal.text.Workers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** A project without errors, laid out for one environment. */
public final class Deployment {
  private final Placement placement;
  private final List<Flow> flows;

  Deployment(Placement placement) {
    this.placement = placement;
    this.flows =
        Workers.map(
            placement.model().entities().values().stream()
                .filter(
                    entity ->
                        entity.kind() != Entity.Kind.FILES || entity.storage().copyFrom() != null)
                .toList(),
            entity -> Flow.of(entity, placement));
  }

  public Environment environment() {
    return placement.environment();
  }

  public Placement placement() {
    return placement;
  }

  /** The name that this project's objects are marked with. */
  public String lake() {
    return placement.lake();
  }

  public Catalog catalog() {
    return new CatalogLayout(placement).catalog();
  }

  /** {@code refreshed} are the entities whose full refresh it must have at hand. */
  public Job job(Set<EntityName> refreshed) {
    return new Job(
        flows,
        placement.model().assertions().stream()
            .map(each -> AssertionQuery.of(each, placement))
            .toList(),
        placement.model().entities().values().stream()
            .filter(
                entity ->
                    refreshed.contains(entity.name())
                        && entity.kind() == Entity.Kind.STREAMED
                        && FullRefresh.isAllowed(entity)
                        && !Placement.isInPipeline(entity, environment()))
            .collect(toMap(Entity::name, entity -> FullRefresh.of(entity, placement))),
        RunLog.of(placement),
        Records.NONE);
  }

  /**
   * What a run records.
   *
   * @param applied the last plan of the lake, which tells what the tables remember
   * @param replaced the entities whose rows the run replaces
   */
  public Records records(Plan applied, Set<EntityName> replaced) {
    return new Records(
        LoadRules.of(placement),
        new StoredValues(applied.from(), applied.to(), placement, replaced).incoming());
  }

  /** Where only the runner can load a stream, it needs each full refresh and the records. */
  public SortedMap<String, String> files() {
    if (environment().hasOwnSession()) {
      return GeneratedFiles.of(placement, job(Set.of()));
    }
    return GeneratedFiles.of(
        placement,
        job(placement.model().entities().keySet())
            .with(
                new Records(
                    LoadRules.of(placement),
                    new StoredValues(Catalog.EMPTY, catalog(), placement, Set.of()).incoming())));
  }

  /** From a live lake. What a pipeline owns is not read there, so it is left out. */
  public Plan planFrom(Catalog existing, Plan.Facts facts) {
    Catalog wanted = catalog();
    wanted.governance().values().removeIf(governance -> governance.securable().isInPipeline());
    return Plan.between(existing, wanted, placement, facts);
  }

  /** The catalog as it is once this spec has been applied and loaded. */
  private Catalog asLoaded() {
    Catalog catalog = catalog();
    Map<ObjectName, PersonalMemory> personal =
        new StoredValues(Catalog.EMPTY, catalog, placement, Set.of()).incoming();
    return catalog.withTables(
        table ->
            Optional.ofNullable(personal.get(table.name()))
                .map(memory -> table.with(memory.mark(), List.of()))
                .orElse(table));
  }

  /** From an earlier spec or, with none, from nothing. */
  public Plan planFrom(@Nullable Deployment earlier) {
    Catalog from = earlier == null ? Catalog.EMPTY : earlier.asLoaded();
    if (environment().target() != Environment.Target.DLT) {
      return planFrom(from, Plan.Facts.OFFLINE);
    }
    return PipelinePlanner.extend(
        Plan.between(from, catalog(), placement, Plan.Facts.OFFLINE),
        earlier == null ? Catalog.EMPTY : new CatalogLayout(earlier.placement).pipeline(),
        new CatalogLayout(placement).pipeline(),
        lake());
  }
}
