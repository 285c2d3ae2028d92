package dev.lakespec.compiler.internal.migrate.diff;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Fingerprint;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Schema;
import dev.lakespec.program.catalog.StreamState;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.catalog.View;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Refusal;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the changes from one catalog to another, in an order in which they can be applied. */
public final class Differ {
  private static final List<String> LOAD_MARKS =
      List.of(Marks.LOAD, Marks.QUERY, Marks.STREAMS, Marks.MERGE, Marks.FLOWS);

  private final String lake;
  private final Map<ObjectName, Table> tables;
  private final Map<ObjectName, View> views;
  private final List<Change> changes = new ArrayList<>();
  private final List<Refusal> refusals = new ArrayList<>();

  /**
   * For each wanted table that exists, the table as it is before the plan, possibly under another
   * name.
   */
  private final Map<ObjectName, Table> earlier = new LinkedHashMap<>();

  /** The new name of each renamed table, by its earlier name. */
  private final Map<String, String> renames = new HashMap<>();

  private final Set<ObjectName> leavingHistory;

  private Differ(Catalog from, String lake, Set<ObjectName> leavingHistory) {
    this.leavingHistory = leavingHistory;
    this.lake = lake;
    this.tables = index(from.tables(), Table::name);
    this.views = index(from.views(), View::name);
  }

  /** {@code earlier} gives, for each wanted table that exists, the table as it is. */
  public record Diff(List<Change> changes, List<Refusal> refusals, Map<ObjectName, Table> earlier) {
    /** How the shape of a wanted table changes, if it does. */
    public Optional<Change.Reshape> reshapeOf(ObjectName table) {
      Table old = earlier.get(table);
      return changes.stream()
          .flatMap(
              change ->
                  change instanceof Change.Reshape reshape ? Stream.of(reshape) : Stream.empty())
          .filter(
              reshape ->
                  reshape.to().name().equals(table)
                      || (old != null && reshape.to().name().equals(old.name())))
          .findFirst();
    }
  }

  /**
   * Matches the wanted tables to the existing tables, as {@link Diff#earlier} does, without
   * comparing them.
   */
  public static Map<ObjectName, Table> earlier(Catalog from, Catalog to) {
    Differ differ = new Differ(from, Marks.UNNAMED, Set.of());
    to.tables().forEach(differ::match);
    return differ.earlier;
  }

  /**
   * Compares two catalogs.
   *
   * @param lake the lake's name, which the objects of {@code to} have in their marks
   * @param leavingHistory the tables whose older files must stay behind if they move
   */
  public static Diff diff(Catalog from, Catalog to, String lake, Set<ObjectName> leavingHistory) {
    Differ differ = new Differ(from, lake, leavingHistory);
    differ.finishInterrupted();
    to.tables().forEach(differ::match);
    differ.dropViews(to);
    Map<ObjectName, Schema> schemas = index(from.schemas(), Schema::name);
    to.schemas().forEach(schema -> differ.schema(schemas.get(schema.name()), schema));
    to.tables().forEach(differ::table);
    // Tables are dropped last, when no view reads them any more. Only a table whose name a new view
    // needs is dropped before the views are created.
    Set<ObjectName> wantedViews = index(to.views(), View::name).keySet();
    differ.tables.values().stream()
        .filter(
            table ->
                wantedViews.contains(table.name())
                    && differ.mayReplace(table.name(), table.properties()))
        .forEach(table -> differ.drop(table, to));
    to.views().forEach(differ::view);
    differ.tables.values().stream()
        .filter(
            table ->
                !wantedViews.contains(table.name())
                    && table.registered()
                    && differ.owns(table.properties())
                    && differ.mayChange(table.name(), table.properties()))
        .forEach(table -> differ.drop(table, to));
    return new Diff(List.copyOf(differ.changes), List.copyOf(differ.refusals), differ.earlier);
  }

  private static <T> Map<ObjectName, T> index(List<T> objects, Function<T, ObjectName> name) {
    Map<ObjectName, T> index = new TreeMap<>(comparing(ObjectName::toString));
    objects.forEach(each -> index.put(name.apply(each), each));
    return index;
  }

  /**
   * Drops the working tables that an interrupted step left behind, once their rows are safe in the
   * original table.
   */
  private void finishInterrupted() {
    for (Table copy : List.copyOf(tables.values())) {
      String of = copy.mark(Marks.COPY_OF);
      if (of == null || !owns(copy.properties()) || !copy.name().isWorkingTable()) {
        continue;
      }
      tables.remove(copy.name());
      if (!mayChange(copy.name(), copy.properties())) {
        continue;
      }
      Table original =
          tables.values().stream()
              .filter(table -> table.registered() && table.name().toString().equals(of))
              .findFirst()
              .orElse(null);
      if (original == null) {
        refusals.add(
            new Refusal(
                copy.name(),
                "it may hold the only copy of the rows of " + of,
                "if so, finish its move with `lakespec sql 'ALTER TABLE "
                    + copy.name()
                    + " RENAME TO "
                    + copy.name().worksFor()
                    + "'`; else drop it"));
        continue;
      }
      if (original.mark(Marks.PENDING) != null) {
        changes.add(new Change.Refill(original, copy));
        tables.put(original.name(), original.with(Map.of(), List.of(Marks.PENDING)));
      }
      changes.add(new Change.DropTable(copy, "left by an interrupted step", null));
    }
  }

  private void match(Table wanted) {
    Table named = tables.remove(wanted.name());
    ObjectName oldName = wanted.hints().renamedFrom();
    // Prefer the table under the old name to an unregistered folder at the new location, which may
    // be the partial copy of an interrupted relocation.
    Table found =
        (named == null || !named.registered()) && oldName != null && tables.containsKey(oldName)
            ? tables.remove(oldName)
            : named;
    if (found != null) {
      earlier.put(wanted.name(), found);
      if (oldName != null) {
        renames.put(oldName.toString(), wanted.name().toString());
      }
    }
  }

  private void dropViews(Catalog to) {
    Set<ObjectName> wantedTables = index(to.tables(), Table::name).keySet();
    Set<ObjectName> wantedViews = index(to.views(), View::name).keySet();
    for (View view : views.values()) {
      if (wantedTables.contains(view.name())
          ? mayReplace(view.name(), view.properties())
          : !wantedViews.contains(view.name())
              && owns(view.properties())
              && mayChange(view.name(), view.properties())) {
        changes.add(new Change.DropView(view));
      }
    }
  }

  /**
   * A schema may be shared. If this lake does not own the schema, only a comment that the spec
   * gives is set on it.
   */
  private void schema(@Nullable Schema from, Schema to) {
    if (from == null) {
      changes.add(new Change.CreateSchema(to));
      return;
    }
    boolean ours =
        owns(from.properties()) || Marks.UNNAMED.equals(from.properties().get(Marks.LAKE));
    if (ours && !mayChange(from.name(), from.properties())) {
      return;
    }
    Schema wanted =
        ours
            ? to
            : new Schema(
                to.name(), to.comment() == null ? from.comment() : to.comment(), from.properties());
    if (!wanted.equals(from)) {
      changes.add(new Change.AlterSchema(from, wanted));
    }
  }

  private void table(Table to) {
    Table found = earlier.get(to.name());
    if (found == null) {
      changes.add(new Change.CreateTable(to));
    } else if (mayChange(found.name(), found.properties()) && isUsable(found)) {
      Table table = rename(adopt(found, to), to);
      if (leavingHistory.contains(to.name()) && isElsewhere(table, to)) {
        // Reshape the table at its old location and move it afterwards, so that no file with
        // sensitive values reaches the new location.
        Table here = to.at(table.name(), table.location());
        Table open = table;
        if (table.mark(Marks.CLOSED) != null) {
          changes.add(new Change.Reopen(table));
          open = table.with(Map.of(), List.of(Marks.CLOSED));
        }
        table = changeLoad(finishAddingColumn(open, here), here);
        reshape(table, here, found);
        Map<String, String> kept = new HashMap<>(table.declarableProperties());
        kept.keySet()
            .removeAll(Lists.plus(Marks.split(table.mark(Marks.PROPERTIES)), Marks.PROPERTIES));
        kept.putAll(here.properties());
        relocate(here.withProperties(kept), to);
      } else {
        table = changeLoad(finishAddingColumn(relocate(table, to), to), to);
        reshape(table, to, found);
      }
      if (!Objects.equals(table.mark(Marks.ZORDER), to.mark(Marks.ZORDER))) {
        changes.add(new Change.Zorder(to));
      }
    }
  }

  private void reshape(Table table, Table to, Table found) {
    List<TableChange> shape = TableDiffer.changes(table, to);
    if (!shape.isEmpty()) {
      changes.add(new Change.Reshape(table, to, shape, found.source()));
    }
  }

  private boolean isUsable(Table table) {
    if (table.mark(Marks.PENDING) != null) {
      refusals.add(
          new Refusal(
              table.name(),
              "a script emptied it, and "
                  + table.mark(Marks.PENDING)
                  + ", which held its rows, is gone",
              "RESTORE the version before that, with `lakespec sql`"));
    } else if (!table.registered() && isFolderOfAnother(table)) {
      refusals.add(
          new Refusal(
              table.name(),
              "another entity still lies at " + Location.written(requireNonNull(table.location())),
              "move that one first, and delete the folder that it leaves"));
    } else if (!table.registered() && table.mark(Marks.CLOSED) != null) {
      refusals.add(
          new Refusal(
              table.name(),
              "its folder, "
                  + Location.written(requireNonNull(table.location()))
                  + ", is what a relocation left behind",
              "delete that folder, or give the entity another location"));
    } else {
      return true;
    }
    return false;
  }

  private boolean isFolderOfAnother(Table table) {
    return table.location() != null
        && earlier.values().stream()
            .anyMatch(
                other -> other.registered() && Objects.equals(table.location(), other.location()));
  }

  private Table adopt(Table table, Table to) {
    if (table.registered() && owns(table.properties())) {
      return table;
    }
    Map<String, String> marks = Marks.of(lake);
    if (table.mark(Marks.PROPERTIES) == null && to.mark(Marks.PROPERTIES) != null) {
      marks.put(Marks.PROPERTIES, to.mark(Marks.PROPERTIES));
    }
    String checkpoint = to.mark(Marks.CHECKPOINT);
    if (!table.registered()
        && checkpoint != null
        && !checkpoint.equals(table.mark(Marks.CHECKPOINT))) {
      // The folder may be a copy of another table. Its checkpoint mark would then name the
      // checkpoint of the original.
      marks.put(Marks.CHECKPOINT, checkpoint);
      marks.put(Marks.REFRESH, "it was adopted without its checkpoint");
    }
    boolean managed = !table.registered() && to.location() == null;
    changes.add(new Change.AdoptTable(table, marks, managed));
    return table.at(table.name(), managed ? null : table.location()).with(marks, List.of());
  }

  private Table rename(Table table, Table to) {
    // The catalog cannot move a managed table's folder to another schema, so that rename is left to
    // a relocation.
    if (!table.name().equals(to.name())
        && (table.location() != null || table.name().parent().equals(to.name().parent()))) {
      changes.add(new Change.RenameTable(table, to.name()));
      return table.at(to.name(), table.location());
    }
    return table;
  }

  private static boolean isElsewhere(Table table, Table to) {
    return !table.name().equals(to.name()) || !Objects.equals(table.location(), to.location());
  }

  private Table relocate(Table moved, Table to) {
    String before = moved.location();
    String after = to.location();
    if (!isElsewhere(moved, to)) {
      if (moved.mark(Marks.CLOSED) != null) {
        changes.add(new Change.Reopen(moved));
      }
    } else if (before != null
        && after != null
        && (Location.contains(before, after) || Location.contains(after, before))) {
      refusals.add(
          new Refusal(
              to.name(),
              "one of its old and new folders lies inside the other",
              "move it to a folder apart first, and delete the old one"));
    } else {
      changes.add(
          new Change.Relocate(
              moved.with(Map.of(), List.of(Marks.CLOSED)),
              to.name(),
              after,
              !leavingHistory.contains(to.name())));
    }
    return moved.at(to.name(), after).with(Map.of(), List.of(Marks.CLOSED));
  }

  /**
   * Finishes adding a column if that step was interrupted, and returns the table as it will be
   * afterwards.
   */
  private Table finishAddingColumn(Table table, Table to) {
    String name = table.mark(Marks.FILLING);
    if (name == null) {
      return table;
    }
    Column wanted =
        Column.find(to.columns(), name)
            .filter(any -> Column.find(table.columns(), name).isPresent())
            .orElse(null);
    String value =
        wanted == null ? null : FieldMatch.filling(wanted, to.hints().columns()).orElse(null);
    changes.add(new Change.Fill(table.name(), wanted, value));
    Table filled = table.with(Map.of(), List.of(Marks.FILLING));
    return wanted == null || value == null
        ? filled
        : filled.withColumns(
            table.columns().stream()
                .map(
                    column ->
                        column.key().equals(wanted.key())
                            ? new Column(
                                column.name(),
                                column.type(),
                                wanted.nullable(),
                                column.comment(),
                                column.generation())
                            : column)
                .toList());
  }

  /**
   * Compares the marks that say how the table is loaded, and returns the table with the wanted
   * marks.
   */
  private Table changeLoad(Table table, Table to) {
    Map<String, String> set = new TreeMap<>();
    List<String> removed = new ArrayList<>();
    for (String key :
        Stream.concat(LOAD_MARKS.stream(), Stream.of(Marks.CHECKPOINT, Marks.COPY_OF)).toList()) {
      String wanted = to.mark(key);
      if (wanted == null && table.mark(key) != null) {
        removed.add(key);
      } else if (wanted != null && !wanted.equals(table.mark(key))) {
        set.put(key, wanted);
      }
    }
    if (to.mark(Marks.STREAMS) == null && table.mark(Marks.REFRESH) != null) {
      removed.add(Marks.REFRESH);
    }
    FlowChanges flows = new FlowChanges(table, to, source -> renames.getOrDefault(source, source));
    String refresh = table.mark(Marks.REFRESH) == null ? whyRefresh(table, to, flows) : null;
    if (refresh == null && table.mark(Marks.REFRESH) == null) {
      refusals.addAll(flows.refusals());
    }
    Optional<String> memory =
        flows
            .memory()
            .mark()
            .filter(
                any ->
                    to.mark(Marks.STREAMS) != null || (!to.isRecomputed() && hasHadFlows(table)));
    if (!memory.equals(Optional.ofNullable(table.mark(Marks.EARLIER_FLOWS)))) {
      memory.ifPresentOrElse(
          mark -> set.put(Marks.EARLIER_FLOWS, mark), () -> removed.add(Marks.EARLIER_FLOWS));
    }
    if (refresh != null) {
      set.put(Marks.REFRESH, refresh);
    }
    if (!set.isEmpty() || !removed.isEmpty()) {
      changes.add(new Change.ChangeLoad(table, set, List.copyOf(removed)));
    }
    // A table that becomes recomputed keeps its old rows until the next run. Return it without the
    // load mark, so that the rest of the plan does not treat those rows as reproducible.
    return table
        .with(set, removed)
        .with(
            Map.of(), table.isRecomputed() || !to.isRecomputed() ? List.of() : List.of(Marks.LOAD));
  }

  private @Nullable String whyRefresh(Table table, Table to, FlowChanges flows) {
    StreamState wanted = StreamState.of(to).orElse(null);
    StreamState stored = StreamState.of(table).orElse(null);
    if (wanted == null) {
      return null;
    }
    if (stored == null && (!hasHadFlows(table) || wanted.merge() != null)) {
      return "its rows were not loaded by this stream";
    }
    if (flows.whyRefresh().isPresent()) {
      return flows.whyRefresh().orElseThrow();
    }
    if (stored != null
        && !Objects.equals(
            wanted.merge(),
            stored.merge() == null ? null : stored.merge().withColumnsRenamed(newNamesIn(to)))) {
      return "its MERGE BY changed, or the type of a column in it";
    }
    return null;
  }

  /** Maps a column's earlier name to its name after the table's renames. */
  private static UnaryOperator<String> newNamesIn(Table to) {
    Map<String, String> newNames = new HashMap<>();
    to.hints()
        .columns()
        .renames()
        .forEach(
            (path, old) -> {
              if (path.size() == 1) {
                newNames.put(old, path.get(0));
              }
            });
    return column -> newNames.getOrDefault(column, column);
  }

  private void drop(Table table, Catalog to) {
    // An interrupted rename or relocation leaves the table under both its old and its new name.
    boolean leftover =
        isFolderOfAnother(table)
            || (table.mark(Marks.CLOSED) != null && renames.containsKey(table.name().toString()));
    ObjectName lookalike =
        to.tables().stream()
            .filter(
                other ->
                    !earlier.containsKey(other.name())
                        && Companion.bySuffix(other.name().last()).isEmpty()
                        && Column.names(other.columns()).equals(Column.names(table.columns())))
            .map(Table::name)
            .findFirst()
            .orElse(null);
    changes.add(
        new Change.DropTable(
            table, leftover ? "its rows stay under the new name" : null, lookalike));
  }

  private void view(View to) {
    View from = views.get(to.name());
    if (from == null) {
      changes.add(new Change.CreateView(to));
    } else if (mayChange(to.name(), from.properties())
        && !Fingerprint.of(from).equals(Fingerprint.of(to))) {
      changes.add(new Change.ReplaceView(from, to));
    }
  }

  private boolean owns(Map<String, String> properties) {
    return lake.equals(properties.get(Marks.LAKE));
  }

  /**
   * Whether an object may be dropped to free its name; if not, adds a refusal. An object that no
   * lake has marked is never dropped.
   */
  private boolean mayReplace(ObjectName name, Map<String, String> properties) {
    if (properties.get(Marks.LAKE) == null) {
      refusals.add(
          new Refusal(
              name,
              "it would be dropped to make room for another kind of object, and no lake has marked it",
              "drop it yourself, or give the entity another name"));
      return false;
    }
    return mayChange(name, properties);
  }

  private boolean mayChange(ObjectName name, Map<String, String> properties) {
    String owner = properties.getOrDefault(Marks.LAKE, Marks.UNNAMED);
    if (!owner.equals(lake) && !owner.equals(Marks.UNNAMED)) {
      refusals.add(
          new Refusal(
              name,
              "it belongs to the lake `" + owner + "`, and this is `" + lake + "`",
              "give the entity another name, or declare it as EXTERNAL to read it"));
    } else if (!Marks.CURRENT_FORMAT.equals(
        properties.getOrDefault(Marks.FORMAT, Marks.CURRENT_FORMAT))) {
      refusals.add(
          new Refusal(
              name,
              "a newer Lakespec marked it, in format " + properties.get(Marks.FORMAT),
              "use that version or a later one"));
    } else {
      return true;
    }
    return false;
  }

  /**
   * Such a table still remembers its flows once the last one is removed, so that another can be
   * added.
   */
  private static boolean hasHadFlows(Table table) {
    return table.mark(Marks.FLOWS) != null || table.mark(Marks.EARLIER_FLOWS) != null;
  }
}
