package dev.lakespec.compiler.internal.importing;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.importing.scripts.TableDraft;
import dev.lakespec.compiler.internal.importing.scripts.TableKey;
import dev.lakespec.compiler.internal.importing.scripts.TableName;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Key;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives each imported table an entity name of its own, and points foreign keys at those names. */
public final class EntityNames {
  private EntityNames() {}

  /** The tables by their entities' names. */
  static Map<EntityName, TableDraft> assign(List<TableDraft> tables, Model project) {
    Map<EntityName, TableDraft> named = new LinkedHashMap<>();
    // Tables whose names are already valid entity names go first, so that they keep those names.
    tables.stream()
        .sorted(Comparator.comparing(table -> !hasSameName(table.name, plain(table.name))))
        .forEach(table -> named.put(freeName(table.name, named), table));
    named.forEach(
        (name, table) -> {
          if (!hasSameName(table.name, name)
              && !(isFolder(table) && name.equals(plain(table.name)))) {
            table.notice("the entity has another name than its table, `" + table.name + "`");
          }
          List<TableKey> keys =
              table.keys.stream()
                  .flatMap(key -> resolved(key, table, named, project).stream())
                  .toList();
          table.keys.clear();
          table.keys.addAll(keys);
        });
    return named;
  }

  /**
   * Whether the table was imported from a folder. It then has no catalog name that the entity's
   * name could differ from.
   */
  private static boolean isFolder(TableDraft table) {
    return table.stored && table.name.schema().equals(TableName.NO_SCHEMA);
  }

  private static boolean hasSameName(TableName table, EntityName name) {
    return name.layer().equals(table.schema()) && name.name().equals(table.table());
  }

  private static EntityName freeName(TableName table, Map<EntityName, TableDraft> taken) {
    EntityName wanted = plain(table);
    TableDraft rival = taken.get(wanted);
    if (rival != null && table.catalog() != null && !table.catalog().equals(rival.name.catalog())) {
      wanted = new EntityName(plain(table.catalog() + "_" + table.schema()), wanted.name());
    }
    EntityName name = wanted;
    for (int number = 2; taken.containsKey(name); number++) {
      name = new EntityName(wanted.layer(), wanted.name() + "_" + number);
    }
    return name;
  }

  public static EntityName plain(TableName table) {
    return new EntityName(plain(table.schema()), plain(table.table()));
  }

  /** A name that the language allows, as near to {@code text} as it can be. */
  public static String plain(String text) {
    return Name.key(text)
        .replaceAll("[${}]", "")
        .replace(".", "__")
        .replaceAll("\\W", "_")
        .replaceFirst("^(?=\\d|$)", "_");
  }

  private static Optional<TableKey> resolved(
      TableKey key, TableDraft owner, Map<EntityName, TableDraft> named, Model project) {
    TableName target = key.target();
    if (target == null) {
      return Optional.of(key);
    }
    Optional<EntityName> imported =
        named.entrySet().stream()
            .filter(each -> each.getValue().name.matches(target))
            .map(Map.Entry::getKey)
            .findFirst();
    EntityName name = imported.orElse(plain(target));
    Entity existing = project.entities().get(name);
    if (imported.isEmpty() && (existing == null || named.containsKey(name))) {
      owner.leaveOut(
          "the key " + key.sql() + ": `" + target + "` is neither imported nor in the project");
      return Optional.empty();
    }
    List<String> columns =
        !key.targetColumns().isEmpty()
            ? key.targetColumns()
            : existing != null ? primaryKey(existing) : primaryKey(requireNonNull(named.get(name)));
    if (columns.isEmpty()) {
      owner.leaveOut("the key " + key.sql() + ": `" + target + "` has no primary key");
      return Optional.empty();
    }
    return Optional.of(key.referringTo(new TableName(null, name.layer(), name.name()), columns));
  }

  private static List<String> primaryKey(Entity entity) {
    return entity.keys().stream()
        .map(Key::syntax)
        .filter(key -> key.kind() == KeyKind.PRIMARY)
        .flatMap(key -> key.columns().stream().map(Name::text))
        .toList();
  }

  private static List<String> primaryKey(TableDraft table) {
    return table.keys.stream()
        .filter(key -> key.kind() == KeyKind.PRIMARY)
        .limit(1)
        .flatMap(key -> key.columns().stream())
        .toList();
  }
}
