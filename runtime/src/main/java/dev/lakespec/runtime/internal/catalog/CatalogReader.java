package dev.lakespec.runtime.internal.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Schema;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.catalog.View;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads the current state of a lake. Where the engine's spelling of a value is equivalent to the
 * spec's, as two forms of one path are, the result uses the spec's spelling.
 */
public final class CatalogReader {
  private final Metastore metastore;
  private final Map<ObjectName, Table> wantedTables = new HashMap<>();

  /** The properties that the spec gives each object. */
  private final Map<ObjectName, Map<String, String>> wantedProperties = new HashMap<>();

  CatalogReader(Metastore metastore) {
    this.metastore = metastore;
  }

  Catalog readLake(Catalog wanted, LakeAddress address) {
    for (Table table : wanted.tables()) {
      wantedTables.put(table.name(), table);
      if (table.hints().renamedFrom() != null) {
        wantedTables.put(table.hints().renamedFrom(), table);
      }
    }
    noteProperties(wanted);
    Set<ObjectName> named =
        Stream.concat(wantedTables.keySet().stream(), wanted.views().stream().map(View::name))
            .collect(toSet());
    Set<ObjectName> namedSchemas =
        Stream.concat(
                named.stream().map(ObjectName::parent), wanted.schemas().stream().map(Schema::name))
            .collect(toSet());

    List<Schema> schemas = new ArrayList<>();
    List<Table> tables = new ArrayList<>();
    List<View> views = new ArrayList<>();
    Set<ObjectName> seen = new HashSet<>();
    for (String database : metastore.schemas()) {
      ObjectName schema =
          new ObjectName(
              Stream.concat(Stream.ofNullable(address.naming().catalog()), Stream.of(database))
                  .toList());
      Schema stored =
          ifReadable(schema, namedSchemas, () -> metastore.schema(schema))
              .map(
                  found ->
                      new Schema(schema, found.comment(), unredacted(schema, found.properties())))
              .orElse(null);
      if (stored == null
          || (!namedSchemas.contains(schema)
              && !(address.lake().equals(stored.properties().get(Marks.LAKE))
                  && address.label().equals(stored.properties().get(Marks.ENVIRONMENT))))) {
        continue;
      }
      Map<String, String> marks = marks(stored.properties());
      String comment = Optional.ofNullable(marks.remove(Marks.COMMENT)).orElse(stored.comment());
      schemas.add(new Schema(schema, comment == null || comment.isEmpty() ? null : comment, marks));
      for (Metastore.Entry entry : metastore.entries(schema)) {
        seen.add(entry.name());
        if (entry.view() != null) {
          ifReadable(entry.name(), named, entry.view())
              .map(this::inSpecSpelling)
              .ifPresent(views::add);
        } else {
          ifReadable(entry.name(), named, requireNonNull(entry.table()))
              .map(this::inSpecSpelling)
              .ifPresent(tables::add);
        }
      }
    }
    for (Table table : wanted.tables()) {
      String location =
          seen.contains(table.name()) || seen.contains(table.hints().renamedFrom())
              ? null
              : Optional.ofNullable(table.location())
                  .or(() -> metastore.managedFolderOf(table.name()))
                  .orElse(null);
      if (location != null) {
        ifReadable(table.name(), named, () -> metastore.tableAt(location, table.name()))
            .flatMap(found -> found)
            .map(Table::unregistered)
            .ifPresentOrElse(tables::add, () -> requireNoFolderOfOldName(table, location, address));
      }
    }
    return Catalog.live(schemas, tables, views);
  }

  /**
   * Fails if the catalog does not know a renamed table, but a folder under the table's old name has
   * its rows. This happens when a metastore was lost. The plan would otherwise create an empty
   * table beside that folder.
   */
  private void requireNoFolderOfOldName(Table table, String location, LakeAddress address) {
    ObjectName old = table.hints().renamedFrom();
    if (old == null) {
      return;
    }
    Optional<String> folder =
        table.location() == null
            ? metastore.managedFolderOf(old)
            : Optional.of(
                location.replaceAll(
                    "/" + Pattern.quote(table.name().last()) + "(?=/|$)",
                    Matcher.quoteReplacement("/" + old.last())));
    if (folder
        .flatMap(place -> metastore.tableAt(place, old))
        .filter(found -> address.lake().equals(found.mark(Marks.LAKE)))
        .isPresent()) {
      throw new LakeFailure(
          table.name()
              + " is renamed from "
              + old
              + ", which the catalog does not know, though its rows lie at "
              + Location.written(folder.orElseThrow()),
          "apply the spec with the old name first, which adopts that table, and then rename it; or remove RENAMED FROM to start empty");
    }
  }

  private void noteProperties(Catalog wanted) {
    BiConsumer<ObjectName, Map<String, String>> note =
        (name, properties) ->
            wantedProperties.computeIfAbsent(name, any -> new HashMap<>()).putAll(properties);
    for (Schema schema : wanted.schemas()) {
      note.accept(schema.name(), schema.properties());
      note.accept(schema.name(), Map.of(Marks.COMMENT, requireNonNullElse(schema.comment(), "")));
    }
    wanted.tables().forEach(table -> note.accept(table.name(), table.properties()));
    wanted.views().forEach(view -> note.accept(view.name(), view.properties()));
    wanted.governance().forEach((name, governance) -> note.accept(name, governance.marks()));
  }

  /**
   * Replaces each property value that Spark redacted in its SQL output with the spec's value.
   * Otherwise every plan would see a difference and set the property again.
   */
  private Map<String, String> unredacted(ObjectName name, Map<String, String> properties) {
    Map<String, String> shown = new TreeMap<>(properties);
    shown.replaceAll(
        (key, value) ->
            Marks.isRedacted(value)
                ? wantedProperties.getOrDefault(name, Map.of()).getOrDefault(key, value)
                : value);
    return shown;
  }

  /**
   * Reads an object. A failure is ignored unless the spec needs the object, because other people
   * may keep objects of any kind beside the lake's own.
   */
  private static <T> Optional<T> ifReadable(
      ObjectName name, Set<ObjectName> needed, Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (LakeFailure unreadable) {
      if (needed.contains(name)) {
        throw unreadable.in("cannot read " + name);
      }
      return Optional.empty();
    }
  }

  List<Table> readTables(ObjectName schema, Consumer<String> skipped) {
    List<String> schemas = metastore.schemas();
    if (!schemas.contains(schema.last())) {
      throw new LakeFailure(
          "there is no schema `" + schema + "`",
          Suggestions.didYouMean(schema.last(), schemas, "see `lakespec sql 'SHOW SCHEMAS'`"));
    }
    List<Table> tables = new ArrayList<>();
    for (Metastore.Entry entry : metastore.entries(schema)) {
      try {
        tables.add(
            inSpecSpelling(
                Optional.ofNullable(entry.table()).orElseThrow(Metastore::notDelta).get()));
      } catch (LakeFailure unreadable) {
        skipped.accept(entry.name() + " is left out: " + unreadable.getMessage());
      }
    }
    return tables;
  }

  private Table inSpecSpelling(Table stored) {
    Table table = stored.withProperties(unredacted(stored.name(), stored.properties()));
    String path = table.location();
    if (path == null) {
      return table;
    }
    String wanted =
        Optional.ofNullable(wantedTables.get(table.name())).map(Table::location).orElse(null);
    return table.at(
        table.name(),
        wanted != null && metastore.isSameLocation(wanted, path)
            ? wanted
            : Location.of(Location.shown(path, metastore.projectFolder())));
  }

  private View inSpecSpelling(View stored) {
    Map<String, String> marks = marks(unredacted(stored.name(), stored.properties()));
    List<String> commented = Marks.split(marks.get(Marks.COMMENTED));
    String unbound = "`" + Quote.PROJECT_FOLDER + "/";
    return new View(
        stored.name(),
        stored.columns().stream()
            .map(
                column ->
                    column
                        .bare()
                        .withComment(commented.contains(column.name()) ? column.comment() : null))
            .toList(),
        true,
        stored
            .query()
            .replace(Quote.bindProjectFolder(unbound, metastore.projectFolder()), unbound),
        stored.comment(),
        marks,
        List.of());
  }

  private static Map<String, String> marks(Map<String, String> properties) {
    Map<String, String> marks = new TreeMap<>(properties);
    marks.keySet().removeIf(key -> !Marks.isMark(key));
    return marks;
  }
}
