package dev.lakespec.compiler.internal.flow;

import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.PersonalMemory;
import dev.lakespec.compiler.internal.layout.LoadRules;
import java.util.Map;

/**
 * What a run writes down for later plans and erasures.
 *
 * @param personal for each table with personal columns: what the rows of its load may hold
 */
public record Records(LoadRules rules, Map<ObjectName, PersonalMemory> personal) {
  public static final Records NONE = new Records(LoadRules.NONE, Map.of());

  public PersonalMemory personalIn(ObjectName table) {
    return personal.getOrDefault(table, PersonalMemory.NONE);
  }
}
