package dev.lakespec.compiler.internal.flow;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.model.Constraint;
import dev.lakespec.compiler.internal.syntax.Action;
import java.util.List;

/**
 * What a report needs of an expectation. It is {@code implied} if {@code CONFORM} or a merge made
 * it.
 */
public record Expectation(String name, Action action, boolean implied) {
  static List<Expectation> of(List<Constraint> constraints) {
    return constraints.stream()
        .map(each -> new Expectation(each.name(), requireNonNull(each.action()), each.implied()))
        .toList();
  }
}
