package dev.lakespec.compiler.internal.project;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.compiler.internal.flow.AssertionQuery;
import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.compiler.internal.flow.FullRefresh;
import dev.lakespec.compiler.internal.layout.CatalogLayout;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.output.GeneratedFiles;
import dev.lakespec.compiler.internal.plan.Plan;
import java.util.List;
import java.util.SortedMap;

/** A project without errors, laid out for one environment. */
public final class Deployment {
  private final Placement placement;
  private final List<Flow> flows;

  Deployment(Placement placement) {
    this.placement = placement;
    this.flows =
        placement.model().entities().values().stream()
            .filter(
                entity -> entity.kind() != Entity.Kind.FILES || entity.storage().copyFrom() != null)
            .map(entity -> Flow.of(entity, placement))
            .toList();
  }

  public Environment environment() {
    return placement.environment();
  }

  public Placement placement() {
    return placement;
  }

  /** The name that this project's objects are marked with. */
  public String lake() {
    return requireNonNullElse(placement.model().lake(), Marks.UNNAMED);
  }

  public Catalog catalog() {
    return new CatalogLayout(placement).catalog();
  }

  /** One for each table, view and copied file set, after those that it reads. */
  public List<Flow> flows() {
    return flows;
  }

  public List<AssertionQuery> assertions() {
    return placement.model().assertions().stream()
        .map(each -> AssertionQuery.of(each, placement))
        .toList();
  }

  public SortedMap<String, String> files() {
    return GeneratedFiles.of(placement, flows, assertions());
  }

  public Plan planFrom(Catalog existing, Plan.Facts facts) {
    return Plan.between(existing, catalog(), lake(), facts);
  }

  public FullRefresh fullRefreshOf(EntityName entity) {
    return FullRefresh.of(requireNonNull(placement.model().entities().get(entity)), placement);
  }
}
