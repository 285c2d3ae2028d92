package dev.lakespec.compiler.internal.plan;

import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.PersonalMemory;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.delta.DeltaProperty;
import dev.lakespec.compiler.internal.diff.Differ;
import dev.lakespec.compiler.internal.diff.Refusal;
import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.compiler.internal.layout.Placement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The steps from one catalog to another. With any refusal, none of them may run.
 *
 * @param refresh why each of these tables must be loaded again from the start
 * @param notes what a reviewer should know, though no step does it
 * @param remembered what each table with personal data remembers after the plan
 */
public record Plan(
    List<Step> steps,
    List<Refusal> refusals,
    Map<ObjectName, String> refresh,
    List<String> notes,
    Map<ObjectName, PersonalMemory> remembered,
    Catalog from,
    Catalog to) {
  public static final Plan EMPTY =
      new Plan(List.of(), List.of(), Map.of(), List.of(), Map.of(), Catalog.EMPTY, Catalog.EMPTY);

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

    /** Whether some of those rows were written while the source had no change feed. */
    default boolean hasUnreadRowsBeforeFeed(Table reader, Table source) {
      return !DeltaProperty.isOn(source.properties(), DeltaProperty.CHANGE_FEED)
          && hasUnreadRows(reader, source);
    }

    /**
     * Whether it is known that a run stopped after it wrote a batch to this table, before it
     * finished that batch.
     */
    default boolean hasHalfWrittenBatch(Table table) {
      return false;
    }

    /** Such as {@code 12 files, 3.4 MB}. */
    Optional<String> sizeOf(Table table);
  }

  public static Plan between(Catalog from, Catalog spec, Placement placement, Facts facts) {
    String lake = placement.lake();
    Environment environment = placement.environment();
    PersonalDataPlanner personal =
        new PersonalDataPlanner(from, spec, placement, !facts.equals(Facts.OFFLINE));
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
    return new Plan(
        steps,
        Stream.of(
                diff.refusals(),
                planner.refusals(),
                personal.refusals(),
                refreshes.refusals(),
                UnfinishedBatches.refusals(
                    diff, placement, planner.disruptions().keySet(), refreshed, facts))
            .flatMap(List::stream)
            .toList(),
        refreshes.reasons(),
        personal.notes(steps),
        personal.remembered(steps),
        from,
        to);
  }

  public List<Consent.Need> needs() {
    return steps.stream().flatMap(step -> step.needs().stream()).distinct().toList();
  }
}
