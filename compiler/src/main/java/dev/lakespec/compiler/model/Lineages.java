package dev.lakespec.compiler.model;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Lists;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The lineage of every column of a project.
 *
 * @param all every lineage, each after the lineages of the tables that it reads
 * @param byTable the lineages by table name, including the names of companion tables
 */
public record Lineages(List<Lineage> all, Map<String, Lineage> byTable) {
  public static Lineages of(List<Lineage> externals, Collection<Entity> entities) {
    Map<String, Lineage> byTable = new HashMap<>();
    externals.forEach(external -> byTable.put(external.name(), external));
    for (Entity entity : entities) {
      byTable.put(entity.name().toString(), entity.lineage());
      entity
          .loading()
          .companions()
          .forEach(
              companion -> byTable.put(companion.of(entity.name()).toString(), entity.lineage()));
    }
    return new Lineages(
        Lists.concat(externals, entities.stream().map(Entity::lineage).toList()), byTable);
  }

  /**
   * Identifies a column by the name of its {@link Lineage} and its own name, both in lower case.
   */
  public record Id(String owner, String column) {}

  public Id idOf(Origin origin) {
    Lineage source = byTable.get(origin.table());
    return new Id(source == null ? origin.table() : source.name(), Name.key(origin.column()));
  }
}
