package dev.lakespec.compiler.internal.importing.scripts;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Lists;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The tables that scripts have defined so far, and the current catalog and schema for unqualified
 * names.
 */
final class KnownTables {
  private final List<TableDraft> tables;
  private @Nullable String catalog;
  private String schema = TableName.NO_SCHEMA;

  KnownTables(List<TableDraft> tables) {
    this.tables = tables;
  }

  List<TableDraft> all() {
    return tables;
  }

  /** The same tables, with the catalog and the schema that are in use now. */
  KnownTables asOfNow() {
    KnownTables copy = new KnownTables(tables);
    copy.catalog = catalog;
    copy.schema = schema;
    return copy;
  }

  void startScript() {
    catalog = null;
    schema = TableName.NO_SCHEMA;
  }

  void useCatalog(String name) {
    catalog = Name.key(name);
  }

  void useSchema(List<String> parts) {
    schema = Name.key(Lists.last(parts));
    if (parts.size() > 1) {
      useCatalog(parts.get(0));
    }
  }

  /** Whether a name is a folder's path, as in {@code delta.`/data/orders`}. */
  static boolean isPath(List<String> parts) {
    return parts.size() == 2
        && parts.get(0).equalsIgnoreCase("delta")
        && parts.get(1).contains("/");
  }

  TableName nameOf(List<String> parts) {
    int count = parts.size();
    if (isPath(parts)) {
      return new TableName(
          null, schema, Name.key(parts.get(1).replaceFirst("/+$", "").replaceFirst(".*/", "")));
    }
    return new TableName(
        count > 2 ? Name.key(parts.get(count - 3)) : catalog,
        count == 1 ? schema : Name.key(parts.get(count - 2)),
        Name.key(Lists.last(parts)));
  }

  /**
   * The table that a foreign key refers to. Unless the name already matches a known table, a
   * missing catalog or schema is taken from {@code owner}, the table that has the key.
   */
  TableName referredBy(TableName owner, List<String> parts) {
    TableName target = nameOf(parts);
    return parts.size() > 2 || find(target).isPresent()
        ? target
        : new TableName(
            owner.catalog(), parts.size() == 1 ? owner.schema() : target.schema(), target.table());
  }

  /** A table that is renamed to a bare name stays in its schema. */
  TableName renamed(TableName old, List<String> parts) {
    return parts.size() > 1
        ? nameOf(parts)
        : new TableName(old.catalog(), old.schema(), Name.key(parts.get(0)));
  }

  Optional<TableDraft> find(TableName name) {
    return tables.stream()
        .filter(table -> table.name.equals(name))
        .findFirst()
        .or(() -> tables.stream().filter(table -> table.name.matches(name)).findFirst());
  }
}
