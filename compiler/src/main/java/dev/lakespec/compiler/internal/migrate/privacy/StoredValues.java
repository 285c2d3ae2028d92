package dev.lakespec.compiler.internal.migrate.privacy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.internal.migrate.diff.Differ;
import dev.lakespec.compiler.internal.migrate.diff.FieldMatch;
import dev.lakespec.compiler.internal.migrate.reshape.Conversion;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.upkeep.PersonalColumns;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Lineages;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.PersonalMemory;
import dev.lakespec.program.catalog.PersonalMemory.Held;
import dev.lakespec.program.catalog.PersonalMemory.Kind;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.ColumnHints;
import dev.lakespec.program.types.ColumnHints.Backfill;
import dev.lakespec.program.types.Generation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the personal values that a lake has already stored: through a plan's renames and
 * backfills, and into the entities that will read them. The labels in the spec describe only the
 * values of new rows.
 */
public final class StoredValues {
  private final Placement placement;
  private final PersonalColumns spec;
  private final Map<ObjectName, Outcome> outcomes = new LinkedHashMap<>();

  /**
   * By entity name: the personal values that its rows may hold, although the spec does not say so.
   */
  private final Map<String, List<Held>> unknownToSpec = new HashMap<>();

  /**
   * What a plan does to the personal values of one table.
   *
   * @param earlier the table before the plan, or null if it is new
   * @param wanted the wanted table, including the migration hints that overwrite sensitive values
   * @param incoming the personal values that the rows of the next load may hold
   * @param after what the table's personal-data mark says once the plan has run
   */
  record Outcome(
      Entity entity,
      @Nullable Table earlier,
      Table wanted,
      PersonalMemory incoming,
      PersonalMemory after) {
    PersonalMemory before() {
      return earlier == null ? PersonalMemory.NONE : PersonalMemory.read(earlier);
    }
  }

  /**
   * {@code replaced} are the entities whose stored rows will be replaced before anything reads
   * them.
   */
  public StoredValues(Catalog from, Catalog to, Placement placement, Set<EntityName> replaced) {
    this.placement = placement;
    this.spec = new PersonalColumns(placement.model());
    Map<ObjectName, Table> earlier = Differ.earlier(from, to);
    Map<ObjectName, Table> wanted =
        to.tables().stream().collect(toMap(Table::name, table -> table));
    for (Entity entity : placement.model().entities().values()) {
      List<Held> read = readBy(entity);
      List<Held> unknown = new ArrayList<>(read);
      ObjectName main = placement.nameOf(entity.mainTable());
      boolean changesQuery = changesQuery(earlier.get(main), wanted.get(main));
      for (EntityName name : entity.tables()) {
        Table table = wanted.get(placement.nameOf(name));
        if (table != null) {
          PersonalMemory declared = spec.of(entity, name);
          Outcome outcome =
              outcomeOf(
                  entity,
                  changesQuery,
                  earlier.get(table.name()),
                  table,
                  declared.plus(within(table, read, entity)));
          outcomes.put(table.name(), outcome);
          if (!replaced.contains(entity.name())) {
            outcome.after().rows().stream()
                .filter(held -> !declared.rows().contains(held))
                .forEach(unknown::add);
          }
        }
      }
      unknownToSpec.put(entity.lineage().name(), unknown);
    }
  }

  /**
   * A catalog as it is once its spec has been applied and loaded: each table with personal columns
   * lists them in a mark.
   */
  public static Catalog asLoaded(Catalog catalog, Placement placement) {
    Map<ObjectName, PersonalMemory> personal =
        new StoredValues(Catalog.EMPTY, catalog, placement, Set.of()).incoming();
    return catalog.withTables(
        table ->
            Optional.ofNullable(personal.get(table.name()))
                .map(memory -> table.with(memory.mark(), List.of()))
                .orElse(table));
  }

  /** For each table with personal columns: what the rows of its next load may hold. */
  public Map<ObjectName, PersonalMemory> incoming() {
    return outcomes.values().stream()
        .filter(outcome -> !outcome.incoming().isEmpty())
        .collect(toMap(outcome -> outcome.wanted().name(), Outcome::incoming));
  }

  Map<ObjectName, Outcome> outcomes() {
    return outcomes;
  }

  /**
   * The columns of an entity that hold or will receive sensitive values which the spec no longer
   * labels.
   */
  List<String> leakingInto(Entity entity) {
    return sensitive(unknownToSpec.getOrDefault(entity.lineage().name(), List.of()), entity);
  }

  /**
   * The column of another entity from which {@code column} gets sensitive values that the spec no
   * longer labels, if there is one.
   */
  Optional<Origin> sourceOf(Entity entity, String column) {
    return entity.lineage().of(column).stream()
        .filter(origin -> !origin.table().equals(entity.lineage().name()))
        .filter(origin -> carriedBy(origin).anyMatch(held -> held.kind() == Kind.SENSITIVE))
        .findFirst();
  }

  /**
   * The names of the sensitive columns in {@code held}, except those that the entity labels {@code
   * DECLASSIFIED}.
   */
  static List<String> sensitive(Collection<Held> held, Entity entity) {
    return held.stream()
        .filter(each -> each.kind() == Kind.SENSITIVE)
        .map(Held::column)
        .filter(column -> !entity.lineage().labels().declassified().contains(column))
        .distinct()
        .toList();
  }

  private List<Held> readBy(Entity entity) {
    List<Held> read = new ArrayList<>();
    entity
        .lineage()
        .origins()
        .forEach(
            (column, origins) -> {
              if (!entity.lineage().labels().declassified().contains(column)) {
                origins.forEach(
                    origin ->
                        carriedBy(origin)
                            .map(
                                held ->
                                    origin.way() == Origin.Way.COPY
                                        ? held.in(column)
                                        : held.computedInto(column))
                            .forEach(read::add));
              }
            });
    return read;
  }

  private Stream<Held> carriedBy(Origin origin) {
    Lineages lineages = placement.model().lineages();
    Lineages.Id id = lineages.idOf(origin);
    return unknownToSpec.getOrDefault(id.owner(), List.of()).stream()
        .filter(
            held ->
                held.column().equals(id.column())
                    && held.kind() != Kind.SOURCE
                    && held.kind() != Kind.ADDED)
        .filter(
            held ->
                origin.way() != Origin.Way.COUNTED
                    && !requireNonNull(lineages.byTable().get(id.owner()))
                        .labels()
                        .declassified()
                        .contains(id.column()));
  }

  private static PersonalMemory within(Table table, List<Held> held, Entity entity) {
    return PersonalMemory.of(
        held.stream()
            .filter(each -> Column.find(table.columns(), each.column()).isPresent())
            .toList(),
        entity.isGeneral());
  }

  private static Outcome outcomeOf(
      Entity entity,
      boolean changesQuery,
      @Nullable Table earlier,
      Table table,
      PersonalMemory incoming) {
    PersonalMemory before = earlier == null ? PersonalMemory.NONE : PersonalMemory.read(earlier);
    if (earlier == null || (before.isEmpty() && incoming.isEmpty())) {
      return new Outcome(entity, earlier, table, incoming, incoming);
    }
    FieldMatch match =
        new FieldMatch(List.of(), earlier.columns(), table.columns(), table.hints().columns());
    Table wanted = entity.isGeneral() ? withOverwrites(entity, table, match, before) : table;
    ColumnHints hints = wanted.hints().columns();

    Set<String> staying = new HashSet<>();
    List<Held> rows = new ArrayList<>();
    for (Column column : wanted.columns()) {
      Column old = match.earlier(column);
      Optional<String> expression =
          old == null
              ? FieldMatch.filling(column, hints)
              : FieldMatch.conversion(old, column, hints);
      if (column.generation() instanceof Generation.Computed) {
        continue;
      }
      boolean filledWithConstant =
          old == null
              && expression
                  .filter(
                      sql ->
                          Collections.disjoint(
                              NormalSql.namesIn(sql), Column.index(earlier.columns()).keySet()))
                  .isPresent();
      if (filledWithConstant || (old != null && changesQuery && !identifies(before, old.key()))) {
        rows.addAll(subjectsOf(column, incoming, before, Kind.UNRELIABLE));
      }
      if (expression.isPresent()) {
        rows.addAll(computed(expression.get(), before.rows(), column));
      } else if (old != null) {
        staying.add(old.key());
        before.rows().stream()
            .filter(held -> held.column().equals(old.key()))
            .forEach(held -> rows.add(held.in(column.key())));
      } else {
        rows.addAll(subjectsOf(column, incoming, before, Kind.ADDED));
      }
    }
    for (Column column : wanted.columns()) {
      if (column.generation() instanceof Generation.Computed generated) {
        rows.addAll(computed(generated.expression(), rows, column));
      }
    }
    PersonalMemory after =
        new PersonalMemory(
            new TreeSet<>(rows),
            before.keeping(held -> staying.contains(held.column())).olderFiles(),
            false);
    return new Outcome(entity, earlier, wanted, incoming, after.plus(incoming));
  }

  private static boolean identifies(PersonalMemory memory, String column) {
    return memory.rows().stream()
        .anyMatch(held -> held.kind() == Kind.SUBJECT && held.column().equals(column));
  }

  /**
   * One entry of the given kind for each subject that the column identifies in new rows. There are
   * no entries if the existing rows have no personal values.
   */
  private static List<Held> subjectsOf(
      Column column, PersonalMemory incoming, PersonalMemory before, Kind kind) {
    return incoming.rows().stream()
        .filter(
            held ->
                !before.rows().isEmpty()
                    && held.kind() == Kind.SUBJECT
                    && held.column().equals(column.key()))
        .map(held -> new Held(held.column(), kind, held.subject()))
        .toList();
  }

  private static List<Held> computed(String expression, Collection<Held> from, Column column) {
    Set<String> used = NormalSql.namesIn(expression);
    return from.stream()
        .filter(held -> used.contains(held.column()) && held.kind() != Kind.ADDED)
        .map(held -> held.computedInto(column.key()))
        .toList();
  }

  /**
   * Returns the table with migration hints that overwrite sensitive values. A {@code BACKFILL}
   * normally has no effect on an existing column. But if the column would keep sensitive values in
   * a general table, the {@code BACKFILL} replaces them.
   */
  private static Table withOverwrites(
      Entity entity, Table table, FieldMatch match, PersonalMemory before) {
    ColumnHints hints = table.hints().columns();
    Map<String, Backfill> backfills = new HashMap<>(hints.backfills());
    for (Column column : table.columns()) {
      Column old = match.earlier(column);
      if (old == null
          || !entity.hints().backfills().containsKey(column.key())
          || entity.lineage().labels().declassified().contains(column.key())
          || !before.rows().contains(new Held(old.key(), Kind.SENSITIVE, ""))
          || FieldMatch.conversion(old, column, hints).isPresent()) {
        continue;
      }
      // Error and input tables hold rows as they arrived, on which the expression may fail. They
      // get NULL instead.
      Backfill own = hints.backfills().get(column.key());
      boolean asArrived =
          !table.name().last().equals(entity.mainTable().name())
              && !table.name().last().endsWith(Companion.EVENTS.suffix());
      if (asArrived || (own != null && own.from() == null)) {
        backfills.put(
            column.key(),
            new Backfill(
                old.type(),
                own == null || asArrived
                    ? Conversion.cast("NULL", column.type())
                    : own.expression(),
                true));
      }
    }
    return table.withHints(new ColumnHints(hints.renames(), backfills));
  }

  /** Whether the table exists, and the query of the stream that loads it changes. */
  public static boolean changesQuery(@Nullable Table earlier, @Nullable Table wanted) {
    return earlier != null
        && wanted != null
        && Stream.of(Marks.QUERY, Marks.FLOWS)
            .anyMatch(key -> !Objects.equals(earlier.mark(key), wanted.mark(key)));
  }
}
