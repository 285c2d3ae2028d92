package dev.lakespec.compiler.internal.upkeep;

import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Lineage;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.program.catalog.PersonalMemory;
import dev.lakespec.program.catalog.PersonalMemory.Held;
import dev.lakespec.program.catalog.PersonalMemory.Kind;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The columns of each table that the spec declares personal, as a {@link PersonalMemory}, the form
 * in which a table's mark stores them.
 */
public final class PersonalColumns {
  private final Model model;
  private final Map<String, Reach> reaches = new TreeMap<>();

  public PersonalColumns(Model model) {
    this.model = model;
    model.subjects().names().forEach(subject -> reaches.put(subject, new Reach(model, subject)));
  }

  /** The personal columns of one of an entity's tables. */
  public PersonalMemory of(Entity entity, EntityName table) {
    Lineage lineage = entity.lineage();
    Set<String> sensitive = Set.copyOf(model.sensitivity().of(lineage));
    Set<String> withSources = Set.copyOf(model.sensitivity().withSources(lineage));
    List<Held> held = new ArrayList<>();
    for (Column column : entity.columnsOf(table)) {
      String key = column.key();
      if (withSources.contains(key)) {
        held.add(new Held(key, sensitive.contains(key) ? Kind.SENSITIVE : Kind.SOURCE, ""));
      }
      model
          .subjects()
          .namesOn(lineage, key)
          .forEach(subject -> held.add(new Held(key, Kind.SUBJECT, subject)));
      reaches.forEach(
          (subject, reach) -> {
            if (reach.isRelated(lineage, column)) {
              held.add(new Held(key, Kind.RELATED, subject));
            }
          });
    }
    return PersonalMemory.of(held, entity.isGeneral());
  }
}
