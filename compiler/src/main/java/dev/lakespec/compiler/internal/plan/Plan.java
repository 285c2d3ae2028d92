package dev.lakespec.compiler.internal.plan;

import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.diff.Differ;
import dev.lakespec.compiler.internal.diff.Refusal;
import dev.lakespec.compiler.internal.environment.Environment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The steps from one catalog to another. With any refusal, none of them may run.
 *
 * @param refresh why each of these tables must be loaded again from the start
 */
public record Plan(
    List<Step> steps,
    List<Refusal> refusals,
    Map<ObjectName, String> refresh,
    Catalog from,
    Catalog to) {
  public static final Plan EMPTY =
      new Plan(List.of(), List.of(), Map.of(), Catalog.EMPTY, Catalog.EMPTY);

  /** What only a live lake can tell. */
  public interface Facts {
    Facts OFFLINE =
        new Facts() {
          @Override
          public boolean hasUnreadRows(Table reader, Table source) {
            return false;
          }

          @Override
          public Optional<String> sizeOf(Table table) {
            return Optional.empty();
          }
        };

    /** Whether {@code source} has rows that the stream into {@code reader} has not loaded. */
    boolean hasUnreadRows(Table reader, Table source);

    /** Such as {@code 12 files, 3.4 MB}. */
    Optional<String> sizeOf(Table table);
  }

  public static Plan between(
      Catalog from, Catalog to, String lake, Environment environment, Facts facts) {
    Differ.Diff diff = Differ.diff(from, to, lake);
    Planner planner = new Planner(diff.earlier(), environment, facts);
    List<Step> steps = planner.steps(diff.changes());
    ProtectionPlanner protection = new ProtectionPlanner(from, to, diff, steps);
    Optional<Catalog> sealed = protection.sealed();
    if (sealed.isPresent()) {
      diff = Differ.diff(sealed.get(), to, lake);
      planner = new Planner(diff.earlier(), environment, facts);
      steps = planner.steps(diff.changes());
    }
    Refreshes refreshes = new Refreshes(diff, to, planner.disruptions(), facts);

    return new Plan(
        refreshes.around(
            new GovernancePlanner(from, to, lake, diff, protection.around(steps)).steps()),
        Stream.concat(diff.refusals().stream(), planner.refusals().stream()).toList(),
        refreshes.reasons(),
        from,
        to);
  }

  public List<Consent.Need> needs() {
    return steps.stream().flatMap(step -> step.needs().stream()).distinct().toList();
  }
}
