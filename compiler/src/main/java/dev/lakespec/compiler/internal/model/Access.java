package dev.lakespec.compiler.internal.model;

import dev.lakespec.compiler.internal.syntax.Grant;
import dev.lakespec.compiler.internal.text.Lists;
import dev.lakespec.compiler.internal.text.Setting;
import java.util.List;
import java.util.SortedMap;

/**
 * What Unity Catalog is told about an entity.
 *
 * @param columnTags by the column's name in lower case
 */
public record Access(
    List<Grant> grants, List<Setting> tags, SortedMap<String, List<Setting>> columnTags) {
  /** Those of the entity, and then those of its columns. */
  public List<Setting> allTags() {
    return Lists.concat(tags, columnTags.values().stream().flatMap(List::stream).toList());
  }
}
