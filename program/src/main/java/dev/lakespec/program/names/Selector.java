package dev.lakespec.program.names;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Suggestions;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Names entities: {@code raw.orders}, {@code raw.*}, {@code +x} with its upstream, {@code x+} with
 * its downstream.
 */
@Unstable
public record Selector(String text) {
  /**
   * The entities that any of the selectors matches. With no selectors, all entities.
   *
   * @param unmatched creates the exception for a selector that matches no entity
   */
  public static Set<EntityName> selectAll(
      List<String> texts, Dependencies graph, Function<Selector, RuntimeException> unmatched) {
    Set<EntityName> selected = new HashSet<>(texts.isEmpty() ? graph.inputs().keySet() : Set.of());
    for (String text : texts) {
      Selector selector = new Selector(text);
      Set<EntityName> found = selector.select(graph);
      if (found.isEmpty()) {
        throw unmatched.apply(selector);
      }
      selected.addAll(found);
    }
    return selected;
  }

  private String pattern() {
    return Name.key(text).replaceAll("^\\+|\\+$", "");
  }

  /** Whether the name itself matches, without upstream or downstream. */
  public boolean matches(EntityName name) {
    return name.toString()
        .matches(
            Arrays.stream(pattern().split("\\*", -1)).map(Pattern::quote).collect(joining(".*")));
  }

  public Set<EntityName> select(Dependencies graph) {
    Set<EntityName> named = graph.inputs().keySet().stream().filter(this::matches).collect(toSet());
    Set<EntityName> selected =
        new HashSet<>(text.endsWith("+") ? graph.withDownstream(named) : named);
    if (text.startsWith("+")) {
      selected.addAll(graph.withUpstream(named));
    }
    return selected;
  }

  public String hint(Dependencies graph) {
    return Suggestions.didYouMean(
        pattern(),
        graph.inputs().keySet().stream().map(EntityName::toString).toList(),
        "write `layer.entity`, `layer.*`, `+layer.entity` or `layer.entity+`");
  }
}
