package dev.lakespec.runtime.internal.clone;

import static java.util.stream.Collectors.toMap;

import dev.lakespec.program.catalog.Governance;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.lake.EngineSpec;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.lake.Program;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.runtime.engine.Cloner;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.internal.history.Hindsight;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tables of another environment, which may be behind the spec. Its own engine is never
 * started. A table is found by its name if this engine has the same catalog, or else in the folder
 * that its history gives or, failing that, its spec.
 */
final class Originals {
  private final Program source;
  private final Engine engine;
  private final boolean sharesCatalog;
  private final Map<ObjectName, Table> declared;
  private final Set<ObjectName> guarded;
  private final Map<ObjectName, Hindsight.Known> known;
  private final Map<EntityName, List<Original>> found = new HashMap<>();

  /**
   * @param table its name without the environment's catalog and prefix
   * @param declaredAs what today's spec calls it
   * @param folder null on an engine that can only run SQL
   * @param guarded whether it has a mask or a row filter, or is to get one
   */
  record Original(
      EntityName table,
      EntityName declaredAs,
      ObjectName name,
      @Nullable String folder,
      Map<String, String> properties,
      boolean guarded) {
    /** The table in a query. */
    String sql() {
      return folder == null ? name.sql() : "delta." + Quote.backquoted(Location.of(folder));
    }
  }

  Originals(Program source, LakeAddress here, Engine engine) {
    this.source = source;
    this.engine = engine;
    this.sharesCatalog =
        engine.cloner().isEmpty()
            || (!source.naming().equals(here.naming())
                && (!(source.address().engine() instanceof EngineSpec.OwnSession)
                    || !metastoreOf(source.address()).isEmpty()));
    this.declared =
        source.catalog().tables().stream()
            .collect(
                toMap(Table::name, table -> table, (first, again) -> first, LinkedHashMap::new));
    this.guarded = source.protectedTables();
    this.known =
        engine
            .rewinder()
            .map(rewinder -> Hindsight.tablesOf(source.address(), rewinder.files()))
            .orElse(Map.of());
  }

  private static Map<String, String> settingsOf(LakeAddress address) {
    return address.engine() instanceof EngineSpec.OwnSession own ? own.settings() : Map.of();
  }

  private static List<String> metastoreOf(LakeAddress address) {
    return settingsOf(address).keySet().stream().filter(EngineSpec::namesMetastore).toList();
  }

  /**
   * Whether the other environment's views, and the tables of its pipeline, can be queried by their
   * names.
   */
  boolean sharesCatalog() {
    return sharesCatalog;
  }

  /** The tables that an entity has there, under its name or its earlier one. */
  List<Original> of(EntityName entity) {
    return found.computeIfAbsent(
        entity,
        any -> {
          Map<ObjectName, Original> tables = new LinkedHashMap<>();
          for (Table table : declared.values()) {
            if (source.ownerOf(table.name()).equals(entity)) {
              find(table.name(), table)
                  .or(
                      () ->
                          Optional.ofNullable(table.hints().renamedFrom())
                              .flatMap(old -> find(old, table)))
                  .ifPresent(original -> tables.put(original.name(), original));
            }
          }
          // It may still have tables that the spec no longer gives it.
          Stream.concat(
                  Stream.of(entity),
                  Arrays.stream(Companion.values())
                      .map(companion -> companion.of(entity))
                      .filter(name -> !source.dependencies().inputs().containsKey(name)))
              .map(source.naming()::nameOf)
              .filter(name -> known.containsKey(name) && !declared.containsKey(name))
              .forEach(
                  name ->
                      find(name, null).ifPresent(original -> tables.putIfAbsent(name, original)));
          return List.copyOf(tables.values());
        });
  }

  private Optional<Original> find(ObjectName name, @Nullable Table inSpec) {
    Cloner cloner = engine.cloner().orElse(null);
    return (cloner == null
            ? propertiesOf(name).map(properties -> original(name, inSpec, null, properties))
            : foldersOf(name, inSpec)
                .flatMap(
                    folder ->
                        cloner
                            .propertiesIn(folder)
                            .map(properties -> original(name, inSpec, folder, properties))
                            .stream())
                .filter(original -> !original.properties().containsKey(Marks.CLOSED))
                .findFirst())
        .filter(original -> source.address().lake().equals(original.properties().get(Marks.LAKE)));
  }

  private Original original(
      ObjectName name,
      @Nullable Table inSpec,
      @Nullable String folder,
      Map<String, String> properties) {
    ObjectName today = inSpec == null ? name : inSpec.name();
    boolean isGoverned =
        Arrays.stream(Governance.Kind.values())
            .anyMatch(
                kind ->
                    kind.protects() && !properties.getOrDefault(kind.mark(), "[]").equals("[]"));
    return new Original(
        source.naming().entityNameOf(name),
        source.naming().entityNameOf(today),
        name,
        folder,
        properties,
        isGoverned
            || guarded.contains(today)
            || (known.containsKey(name) && known.get(name).guarded()));
  }

  /** Empty if the catalog has no such object, or will not show it. */
  Optional<Map<String, String>> propertiesOf(ObjectName name) {
    try {
      return Optional.of(engine.execute("SHOW TBLPROPERTIES " + name.sql()).pairs());
    } catch (LakeFailure absent) {
      return Optional.empty();
    }
  }

  private Stream<String> foldersOf(ObjectName name, @Nullable Table inSpec) {
    List<String> folders = new ArrayList<>();
    if (sharesCatalog) {
      engine
          .rewinder()
          .orElseThrow()
          .versionsOf(List.of(name))
          .values()
          .forEach(version -> folders.add(version.folder()));
    }
    Hindsight.Known last = known.get(name);
    if (last != null) {
      // A folder that a drop has left behind is no table.
      return Stream.concat(folders.stream(), Stream.ofNullable(last.folder()));
    }
    if (inSpec != null && inSpec.location() != null) {
      String location = Location.written(inSpec.location());
      folders.add(
          location.replaceAll(
              "/" + Pattern.quote(inSpec.name().last()) + "(?=/|$)",
              Matcher.quoteReplacement("/" + name.last())));
    }
    folders.add(
        settingsOf(source.address())
                .getOrDefault(
                    "spark.sql.warehouse.dir", source.address().localFolder() + "/warehouse")
            + "/"
            + name.parent().last()
            + ".db/"
            + name.last());
    return folders.stream();
  }
}
