package dev.lakespec.compiler.internal.model;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.diagnostic.Suggestions;
import dev.lakespec.compiler.internal.text.Name;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Names entities: {@code raw.orders}, {@code raw.*}, {@code +x} with its upstream, {@code x+} with
 * its downstream.
 */
public record Selector(String text) {
  private String pattern() {
    return Name.key(text).replaceAll("^\\+|\\+$", "");
  }

  /** Whether the name itself matches, without upstream or downstream. */
  public boolean matches(EntityName name) {
    return name.toString()
        .matches(
            Arrays.stream(pattern().split("\\*", -1)).map(Pattern::quote).collect(joining(".*")));
  }

  public Set<EntityName> select(Model model) {
    Set<EntityName> named =
        model.entities().keySet().stream().filter(this::matches).collect(toSet());
    List<Entity> inOrder = new ArrayList<>(model.entities().values());
    Set<EntityName> selected = new HashSet<>(named);
    if (text.endsWith("+")) {
      inOrder.stream()
          .filter(entity -> entity.inputs().stream().anyMatch(selected::contains))
          .forEachOrdered(entity -> selected.add(entity.name()));
    }
    if (text.startsWith("+")) {
      Set<EntityName> upstream = new HashSet<>(named);
      Collections.reverse(inOrder);
      inOrder.stream()
          .filter(entity -> upstream.contains(entity.name()))
          .forEachOrdered(entity -> upstream.addAll(entity.inputs()));
      selected.addAll(upstream);
    }
    return selected;
  }

  public String hint(Model model) {
    return Suggestions.didYouMean(
        pattern(),
        model.entities().keySet().stream().map(EntityName::toString).toList(),
        "write `layer.entity`, `layer.*`, `+layer.entity` or `layer.entity+`");
  }
}
