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
 * Keeps stored sensitive values out of general tables, and has each table remember its personal
 * columns before a step changes them.
 */
public final class PersonalDataPlanner {
  private final Placement placement;
  private final StoredValues values;
  private final boolean live;

  /** The plan is {@code live} if {@code from} has the marks that the tables really have. */
  public PersonalDataPlanner(Catalog from, Catalog to, Placement placement, boolean live) {
    this.placement = placement;
    this.values = new StoredValues(from, to, placement, Set.of());
    this.live = live;
  }

  /** With what each table will remember, which a CREATE or a rewrite stores in its own commit. */
  public Catalog wanted(Catalog to) {
    return to.withTables(
        table -> {
          StoredValues.Fate fate = requireNonNull(values.fates().get(table.name()));
          return fate.after().isEmpty()
              ? table
              : fate.wanted().with(fate.after().mark(), List.of());
        });
  }

  /** The general tables whose older files may hold sensitive values, and so must not move along. */
  public Set<ObjectName> withSensitiveHistory() {
    return values.fates().values().stream()
        .filter(fate -> !inOlderFiles(fate).isEmpty())
        .map(fate -> fate.wanted().name())
        .collect(toSet());
  }

  private static List<String> inOlderFiles(StoredValues.Fate fate) {
    return fate.entity().isGeneral()
        ? StoredValues.sensitive(fate.after().olderFiles(), fate.entity())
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
   * A stream also reads its source's older files, for the commits that it has not read yet. An edit
   * may not send their sensitive values into a general table.
   */
  public List<Refusal> refusalsOfUnreadRows(Plan.Facts facts) {
    List<Refusal> refusals = new ArrayList<>();
    for (StoredValues.Fate reader : values.fates().values()) {
      if (!reader.entity().isGeneral()
          || !StoredValues.changesQuery(reader.earlier(), reader.wanted())) {
        continue;
      }
      for (String name : StreamState.sourcesOf(reader.wanted())) {
        StoredValues.Fate source = values.fates().get(ObjectName.parse(name));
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

  private List<String> madeFromOlderFiles(Entity reader, StoredValues.Fate source) {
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
                !reader.lineage().marking().declassified().contains(each.getKey())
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

  /** Says where older files with sensitive values stay in a general table, when that is new. */
  public List<String> notes(List<Step> steps) {
    Set<ObjectName> relocated = relocated(steps);
    List<String> notes = new ArrayList<>();
    values
        .fates()
        .forEach(
            (name, fate) -> {
              List<String> columns = inOlderFiles(fate);
              boolean known =
                  fate.before().general()
                      && StoredValues.sensitive(fate.before().olderFiles(), fate.entity())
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

  /** What each table with personal data remembers once these steps have run. */
  public Map<ObjectName, PersonalMemory> remembered(List<Step> steps) {
    Set<ObjectName> relocated = relocated(steps);
    Map<ObjectName, PersonalMemory> remembered = new HashMap<>();
    values
        .fates()
        .forEach(
            (name, fate) -> {
              if (!fate.after().isEmpty()) {
                remembered.put(
                    name,
                    relocated.contains(name) && !inOlderFiles(fate).isEmpty()
                        ? fate.after().withoutOlderFiles()
                        : fate.after());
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
   * A table first remembers its columns under their old and their new names, so that the mark is
   * right wherever a crash stops the plan.
   */
  public List<Step> around(List<Step> steps) {
    Set<ObjectName> touched = steps.stream().map(Step::object).collect(toSet());
    Map<ObjectName, PersonalMemory> remembered = remembered(steps);
    List<Step> first = new ArrayList<>();
    List<Step> last = new ArrayList<>();
    values
        .fates()
        .forEach(
            (name, fate) -> {
              Table earlier = fate.earlier();
              PersonalMemory atLast = remembered.get(name);
              if (earlier == null
                  || atLast == null
                  || !(touched.contains(name) || touched.contains(earlier.name()))) {
                return;
              }
              PersonalMemory both = fate.before().plus(fate.after());
              boolean isNew = !both.equals(PersonalMemory.read(earlier.properties()));
              // Offline, the table may not have stored yet what the earlier spec said.
              if (earlier.registered() && (isNew || (!live && !both.equals(fate.incoming())))) {
                first.add(
                    remember(
                        earlier.name(), both, "remember which columns have held personal data"));
              } else if (!earlier.registered() && isNew) {
                last.add(
                    remember(name, fate.after(), "remember which columns have held personal data"));
              }
              if (!atLast.equals(fate.after())) {
                last.add(remember(name, atLast, "note that its older files stayed behind"));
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
