package dev.lakespec.compiler.syntax;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import java.util.List;

/** Names joined by dots, such as {@code raw.orders} or {@code address.city}. */
public record DottedName(List<Name> parts) {
  public Span span() {
    return parts.get(0).span().through(last().span());
  }

  public Name last() {
    return parts.get(parts.size() - 1);
  }

  public List<String> texts() {
    return parts.stream().map(Name::text).toList();
  }

  public List<String> keys() {
    return parts.stream().map(Name::key).toList();
  }

  @Override
  public String toString() {
    return String.join(".", texts());
  }
}
