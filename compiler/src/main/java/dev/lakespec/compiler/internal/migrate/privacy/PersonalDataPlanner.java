package dev.lakespec.compiler.internal.migrate.privacy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Lineages;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.PersonalMemory;
import dev.lakespec.program.catalog.StreamState;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.Refusal;
import dev.lakespec.program.plan.Step;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Keeps stored sensitive values out of general tables. Before a step changes a table, it also
 * records in a mark which of the table's columns hold personal data.
 */
public final class PersonalDataPlanner {
  private final Placement placement;
  private final StoredValues values;
  private final boolean live;

  /**
   * {@code live} is true if {@code from} was read from the lake, and so has the marks that the
   * tables really have.
   */
  public PersonalDataPlanner(Catalog from, Catalog to, Placement placement, boolean live) {
    this.placement = placement;
    this.values = new StoredValues(from, to, placement, Set.of());
    this.live = live;
  }

  /**
   * The wanted catalog with the personal-data mark on each table, so that a {@code CREATE} or a
   * rewrite stores the mark in the same commit.
   */
  public Catalog wanted(Catalog to) {
    return to.withTables(
        table -> {
          StoredValues.Outcome outcome = requireNonNull(values.outcomes().get(table.name()));
          return outcome.after().isEmpty()
              ? table
              : outcome.wanted().with(outcome.after().mark(), List.of());
        });
  }

  /**
   * The general tables whose older files may hold sensitive values. A relocation must leave those
   * files behind.
   */
  public Set<ObjectName> withSensitiveHistory() {
    return values.outcomes().values().stream()
        .filter(outcome -> !inOlderFiles(outcome).isEmpty())
        .map(outcome -> outcome.wanted().name())
        .collect(toSet());
  }

  private static List<String> inOlderFiles(StoredValues.Outcome outcome) {
    return outcome.entity().isGeneral()
        ? StoredValues.sensitive(outcome.after().olderFiles(), outcome.entity())
        : List.of();
  }

  public List<Refusal> refusals() {
    List<Refusal> refusals = new ArrayList<>();
    for (Entity entity : placement.model().entities().values()) {
      for (String column : entity.isGeneral() ? values.leakingInto(entity) : List.<String>of()) {
        boolean stored =
            Stream.concat(Stream.of(entity.name()), entity.tables().stream())
                .anyMatch(table -> Column.find(entity.columnsOf(table), column).isPresent());
        if (stored) {
          refusals.add(refusal(entity, column));
        }
      }
    }
    return refusals;
  }

  /**
   * Refuses an edited stream that would copy sensitive values into a general table from commits
   * that it has not read yet. A stream reads those commits from its source's older files, which may
   * hold values that the current rows no longer have.
   */
  public List<Refusal> refusalsOfUnreadRows(Plan.Facts facts) {
    List<Refusal> refusals = new ArrayList<>();
    for (StoredValues.Outcome reader : values.outcomes().values()) {
      if (!reader.entity().isGeneral()
          || !StoredValues.changesQuery(reader.earlier(), reader.wanted())) {
        continue;
      }
      for (String name : StreamState.sourcesOf(reader.wanted())) {
        StoredValues.Outcome source = values.outcomes().get(ObjectName.parse(name));
        List<String> columns =
            source == null || source.earlier() == null
                ? List.of()
                : madeFromOlderFiles(reader.entity(), source);
        if (!columns.isEmpty()
            && facts.hasUnreadRows(
                requireNonNull(reader.earlier()),
                requireNonNull(requireNonNull(source).earlier()))) {
          refusals.add(
              new Refusal(
                  reader.wanted().name(),
                  "it is general, and "
                      + Quote.names(columns)
                      + " would get sensitive values from commits of "
                      + name
                      + " that it has not read yet",
                  "run it first with the spec as it was, and then make this edit",
                  true));
        }
      }
    }
    return refusals;
  }

  private List<String> madeFromOlderFiles(Entity reader, StoredValues.Outcome source) {
    List<String> sensitive = StoredValues.sensitive(source.after().olderFiles(), source.entity());
    Predicate<Origin> leaks =
        origin -> {
          Lineages.Id id = placement.model().lineages().idOf(origin);
          return origin.way() != Origin.Way.COUNTED
              && id.owner().equals(source.entity().lineage().name())
              && sensitive.contains(id.column());
        };
    return reader.lineage().origins().entrySet().stream()
        .filter(
            each ->
                !reader.lineage().labels().declassified().contains(each.getKey())
                    && each.getValue().stream().anyMatch(leaks))
        .map(Map.Entry::getKey)
        .toList();
  }

  private Refusal refusal(Entity entity, String column) {
    Optional<Origin> source = values.sourceOf(entity, column);
    String name = "`" + Quote.name(column) + "`";
    return new Refusal(
        placement.nameOf(entity.name()),
        source
            .map(
                origin ->
                    "it is general, and "
                        + name
                        + " would get the sensitive values that are still stored in "
                        + origin)
            .orElse("it is general, and its stored rows would keep sensitive values in " + name),
        source.isPresent()
            ? "load the entity that it reads again from the start, list the column there as DECLASSIFIED if the values may stay, or write `CONFIDENTIALITY sensitive`"
            : "drop the column, give it a `BACKFILL (expression)` that replaces the values, or list it as DECLASSIFIED if they may stay; or keep `CONFIDENTIALITY sensitive`",
        true);
  }

  /**
   * A note for each general table whose older files will still hold sensitive values, unless that
   * was already so before the plan.
   */
  public List<String> notes(List<Step> steps) {
    Set<ObjectName> relocated = relocated(steps);
    List<String> notes = new ArrayList<>();
    values
        .outcomes()
        .forEach(
            (name, outcome) -> {
              List<String> columns = inOlderFiles(outcome);
              boolean known =
                  outcome.before().general()
                      && StoredValues.sensitive(outcome.before().olderFiles(), outcome.entity())
                          .containsAll(columns);
              if (!columns.isEmpty() && !known && !relocated.contains(name)) {
                notes.add(
                    name
                        + " is general, and its older files still hold the sensitive values of "
                        + Quote.names(columns)
                        + "; they go with `REORG TABLE "
                        + name.sql()
                        + " APPLY (PURGE)` and a VACUUM past that commit");
              }
            });
    return notes;
  }

  /** The {@link PersonalMemory} of each table with personal data, once these steps have run. */
  public Map<ObjectName, PersonalMemory> remembered(List<Step> steps) {
    Set<ObjectName> relocated = relocated(steps);
    Map<ObjectName, PersonalMemory> remembered = new HashMap<>();
    values
        .outcomes()
        .forEach(
            (name, outcome) -> {
              if (!outcome.after().isEmpty()) {
                remembered.put(
                    name,
                    relocated.contains(name) && !inOlderFiles(outcome).isEmpty()
                        ? outcome.after().withoutOlderFiles()
                        : outcome.after());
              }
            });
    return remembered;
  }

  private static Set<ObjectName> relocated(List<Step> steps) {
    return steps.stream()
        .filter(step -> step.action() == Step.Kind.RELOCATE)
        .map(Step::object)
        .collect(toSet());
  }

  /**
   * Adds the steps that update the personal-data marks. Before a table changes, its mark lists the
   * personal columns under both their old and their new names, so that the mark is right wherever a
   * crash stops the plan.
   */
  public List<Step> around(List<Step> steps) {
    Set<ObjectName> touched = steps.stream().map(Step::object).collect(toSet());
    Map<ObjectName, PersonalMemory> remembered = remembered(steps);
    List<Step> first = new ArrayList<>();
    List<Step> last = new ArrayList<>();
    values
        .outcomes()
        .forEach(
            (name, outcome) -> {
              Table earlier = outcome.earlier();
              PersonalMemory afterPlan = remembered.get(name);
              if (earlier == null
                  || afterPlan == null
                  || !(touched.contains(name) || touched.contains(earlier.name()))) {
                return;
              }
              PersonalMemory both = outcome.before().plus(outcome.after());
              boolean isNew = !both.equals(PersonalMemory.read(earlier.properties()));
              // An offline plan cannot know whether the table already has the mark that the earlier
              // spec implies.
              if (earlier.registered() && (isNew || (!live && !both.equals(outcome.incoming())))) {
                first.add(
                    remember(
                        earlier.name(), both, "remember which columns have held personal data"));
              } else if (!earlier.registered() && isNew) {
                last.add(
                    remember(
                        name, outcome.after(), "remember which columns have held personal data"));
              }
              if (!afterPlan.equals(outcome.after())) {
                last.add(remember(name, afterPlan, "note that its older files stayed behind"));
              }
            });
    return Stream.of(first, steps, last).flatMap(List::stream).toList();
  }

  private static Step remember(ObjectName table, PersonalMemory memory, String summary) {
    return Step.of(
        table,
        Step.Kind.ALTER,
        summary,
        List.of(),
        Ddl.changeProperties(table, memory.mark(), List.of()));
  }
}
