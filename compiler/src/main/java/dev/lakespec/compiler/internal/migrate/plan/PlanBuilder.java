package dev.lakespec.compiler.internal.migrate.plan;

import dev.lakespec.compiler.internal.migrate.diff.Differ;
import dev.lakespec.compiler.internal.migrate.governance.GovernancePlanner;
import dev.lakespec.compiler.internal.migrate.governance.ProtectionPlanner;
import dev.lakespec.compiler.internal.migrate.privacy.PersonalDataPlanner;
import dev.lakespec.compiler.internal.migrate.reshape.Disruption;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.Step;
import dev.lakespec.program.text.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Runs the differ and the planners in order, and puts their steps together. */
public final class PlanBuilder {
  private PlanBuilder() {}

  /** A plan, and for each table that it changes, how the change affects streams. */
  public record Result(Plan plan, Map<ObjectName, Disruption> disruptions) {}

  public static Result between(Catalog from, Catalog spec, Placement placement, Plan.Facts facts) {
    String lake = placement.lake();
    Environment environment = placement.environment();
    PersonalDataPlanner personal =
        new PersonalDataPlanner(from, spec, placement, !facts.equals(Plan.Facts.OFFLINE));
    Catalog to = personal.wanted(spec);
    Differ.Diff diff = Differ.diff(from, to, lake, personal.withSensitiveHistory());
    Planner planner = new Planner(diff.earlier(), environment, facts);
    List<Step> steps = planner.steps(diff.changes());
    ProtectionPlanner protection = new ProtectionPlanner(from, to, diff, steps);
    Optional<Catalog> sealed = protection.sealed();
    if (sealed.isPresent()) {
      diff = Differ.diff(sealed.get(), to, lake, personal.withSensitiveHistory());
      planner = new Planner(diff.earlier(), environment, facts);
      steps = planner.steps(diff.changes());
    }
    Refreshes refreshes = new Refreshes(diff, to, placement, planner.disruptions(), facts);
    Set<ObjectName> refreshed = refreshes.reasons().keySet();
    steps = protection.around(new HistoryPlanner(diff, placement, refreshed).around(steps));
    steps =
        refreshes.around(
            personal.around(new GovernancePlanner(from, to, lake, diff, steps).steps()));
    Plan plan =
        new Plan(
            steps,
            Stream.of(
                    diff.refusals(),
                    planner.refusals(),
                    personal.refusals(),
                    personal.refusalsOfUnreadRows(facts),
                    refreshes.refusals(),
                    UnfinishedBatches.refusals(
                        diff, placement, planner.disruptions().keySet(), refreshed, facts))
                .flatMap(List::stream)
                .toList(),
            refreshes.reasons(),
            Lists.concat(
                personal.notes(steps),
                Resending.notes(placement, refreshed, planner.disruptions())),
            personal.remembered(steps),
            from,
            to);
    return new Result(plan, planner.disruptions());
  }
}
