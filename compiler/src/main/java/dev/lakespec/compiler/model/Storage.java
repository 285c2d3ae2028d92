package dev.lakespec.compiler.model;

import dev.lakespec.compiler.syntax.DottedName;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.compiler.syntax.Setting;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.files.FolderPattern;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Lists;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How and where an entity is stored.
 *
 * @param properties the layer's, then the entity's own
 * @param clusterByAuto where {@code CLUSTER BY AUTO} is written, if it is
 * @param format the file format of a file set
 * @param pattern how the folders of a file set spell {@code partitionedBy}, if not as {@code
 *     c=value}
 * @param copyFrom the file set whose files are copied to this one
 * @param endpoint null unless the entity is a topic or a sink
 */
public record Storage(
    @Nullable Literal location,
    PathVariables variables,
    List<Name> partitionedBy,
    List<DottedName> clusterBy,
    @Nullable Span clusterByAuto,
    List<DottedName> zorderBy,
    List<Name> bloomFilter,
    List<Setting> properties,
    @Nullable String format,
    List<Setting> options,
    @Nullable FolderPattern pattern,
    @Nullable TableRead copyFrom,
    @Nullable Endpoint endpoint) {
  /** The properties in force, under the keys that Delta stores. */
  public SortedMap<String, String> propertyValues() {
    SortedMap<String, String> values = new TreeMap<>();
    properties.forEach(
        each -> values.put(DeltaProperty.canonical(each.key().value()), each.value().value()));
    return values;
  }

  public Optional<Setting> property(String key) {
    return properties.stream()
        .filter(each -> each.key().value().equalsIgnoreCase(key))
        .reduce((layers, own) -> own);
  }

  /** The paths that its files are clustered or Z-ordered by, in lower case. */
  public List<List<String>> orderedBy() {
    return Lists.concat(clusterBy, zorderBy).stream().map(DottedName::keys).toList();
  }
}
