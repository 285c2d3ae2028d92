package dev.lakespec.compiler.internal.diff;

import static java.util.Comparator.comparing;

import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.catalog.Marks;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.Schema;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.catalog.View;
import dev.lakespec.compiler.internal.sql.NormalSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the changes from one catalog to another, in an order that works. */
public final class Differ {
  private final String lake;
  private final List<Change> changes = new ArrayList<>();
  private final List<Refusal> refusals = new ArrayList<>();

  private Differ(String lake) {
    this.lake = lake;
  }

  /** What differs. */
  public record Diff(List<Change> changes, List<Refusal> refusals) {}

  /** {@code lake} is the name that {@code to} marks its objects with. */
  public static Diff diff(Catalog from, Catalog to, String lake) {
    Differ differ = new Differ(lake);
    Map<ObjectName, Table> tables = index(from.tables(), Table::name);
    Map<ObjectName, View> views = index(from.views(), View::name);
    Set<ObjectName> wantedTables = index(to.tables(), Table::name).keySet();
    Set<ObjectName> wantedViews = index(to.views(), View::name).keySet();
    for (View view : views.values()) {
      boolean goes =
          wantedTables.contains(view.name())
              ? differ.mayChange(view.name(), view.properties())
              : !wantedViews.contains(view.name()) && differ.owns(view.properties());
      if (goes) {
        differ.changes.add(new Change.DropView(view));
      }
    }
    for (Table table : tables.values()) {
      if (wantedViews.contains(table.name())
          || (!wantedTables.contains(table.name()) && differ.owns(table.properties()))) {
        differ.refusals.add(Refusal.notSupported(table.name(), "the table would be dropped"));
      }
    }
    Map<ObjectName, Schema> schemas = index(from.schemas(), Schema::name);
    to.schemas().forEach(schema -> differ.schema(schemas.get(schema.name()), schema));
    to.tables().forEach(table -> differ.table(tables.get(table.name()), table));
    to.views().forEach(view -> differ.view(views.get(view.name()), view));
    return new Diff(List.copyOf(differ.changes), List.copyOf(differ.refusals));
  }

  private static <T> Map<ObjectName, T> index(List<T> objects, Function<T, ObjectName> name) {
    Map<ObjectName, T> index = new TreeMap<>(comparing(ObjectName::toString));
    objects.forEach(each -> index.put(name.apply(each), each));
    return index;
  }

  /** A schema may be shared, so of one that others made only a comment in the spec is set. */
  private void schema(@Nullable Schema from, Schema to) {
    if (from == null) {
      changes.add(new Change.CreateSchema(to));
      return;
    }
    Schema wanted =
        owns(from.properties())
            ? to
            : new Schema(
                to.name(), to.comment() == null ? from.comment() : to.comment(), from.properties());
    if (!wanted.equals(from)) {
      changes.add(new Change.AlterSchema(from, wanted));
    }
  }

  private void table(@Nullable Table from, Table to) {
    if (from == null) {
      changes.add(new Change.CreateTable(to));
    } else if (mayChange(to.name(), from.properties())) {
      List<TableChange> found = new TableDiffer(from, to, refusals).changes();
      if (!found.isEmpty()) {
        changes.add(new Change.AlterTable(from, to, found));
      }
    }
  }

  private void view(@Nullable View from, View to) {
    if (from == null) {
      changes.add(new Change.CreateView(to));
    } else if (mayChange(to.name(), from.properties())) {
      boolean same =
          NormalSql.of(from.query()).equals(NormalSql.of(to.query()))
              && from.columns().equals(to.columns())
              && Objects.equals(from.comment(), to.comment())
              && from.properties().equals(to.properties());
      if (!same) {
        changes.add(new Change.ReplaceView(from, to));
      }
    }
  }

  private boolean owns(Map<String, String> properties) {
    return lake.equals(properties.get(Marks.LAKE));
  }

  private boolean mayChange(ObjectName name, Map<String, String> properties) {
    String owner = properties.get(Marks.LAKE);
    if (owner == null) {
      refusals.add(Refusal.notSupported(name, "no lake has marked it, so it would be adopted"));
    } else if (!owner.equals(lake) && !owner.equals(Marks.UNNAMED)) {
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
}
