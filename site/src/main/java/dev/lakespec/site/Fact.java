package dev.lakespec.site;

import dev.lakespec.program.source.Span;
import java.util.List;

/** One line of the list at the top of a page. */
record Fact(String label, List<Link> values) {
  static Fact of(String label, String text) {
    return new Fact(label, text.isEmpty() ? List.of() : List.of(Link.plain(text)));
  }

  static Fact definedAt(Span name) {
    return of("Defined in", name.file().path() + ":" + name.trail().get(0).line());
  }

  static List<Fact> withValues(List<Fact> facts) {
    return facts.stream().filter(fact -> !fact.values.isEmpty()).toList();
  }
}
