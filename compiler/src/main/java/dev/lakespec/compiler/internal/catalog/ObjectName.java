package dev.lakespec.compiler.internal.catalog;

import dev.lakespec.compiler.internal.text.Quote;
import java.util.List;
import java.util.stream.Stream;

/** The name of a schema, table or view in the engine: the parts are in lower case. */
public record ObjectName(List<String> parts) {
  public ObjectName child(String name) {
    return new ObjectName(Stream.concat(parts.stream(), Stream.of(name)).toList());
  }

  public String last() {
    return parts.get(parts.size() - 1);
  }

  public String sql() {
    return Quote.dottedName(parts);
  }

  @Override
  public String toString() {
    return String.join(".", parts);
  }
}
