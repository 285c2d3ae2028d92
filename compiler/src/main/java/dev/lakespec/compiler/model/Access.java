package dev.lakespec.compiler.model;

import dev.lakespec.compiler.syntax.Grant;
import dev.lakespec.compiler.syntax.Setting;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.text.Lists;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/**
 * Who may see what of an entity, and its tags.
 *
 * @param columnTags by the column's name in lower case
 * @param policies for each of the entity's tables that is protected: the masks, and then the row
 *     filter
 */
public record Access(
    List<Grant> grants,
    List<Setting> tags,
    SortedMap<String, List<Setting>> columnTags,
    Map<EntityName, List<Policy>> policies) {
  public List<Policy> policiesOf(EntityName table) {
    return policies.getOrDefault(table, List.of());
  }

  /** The tags of the entity, and then the tags of its columns. */
  public List<Setting> allTags() {
    return Lists.concat(tags, columnTags.values().stream().flatMap(List::stream).toList());
  }
}
