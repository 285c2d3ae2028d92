package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.catalog.PersonalMemory;
import dev.lakespec.program.names.ObjectName;
import java.util.Map;

/**
 * What a run records in the lake for later plans and erasures.
 *
 * @param personal for each table with personal columns: the personal data that the loaded rows may
 *     hold
 */
@Unstable
public record Records(LoadRules rules, Map<ObjectName, PersonalMemory> personal) {
  public static final Records NONE = new Records(LoadRules.NONE, Map.of());

  public PersonalMemory personalIn(ObjectName table) {
    return personal.getOrDefault(table, PersonalMemory.NONE);
  }
}
