package dev.lakespec.compiler.internal.semantics.environment;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The values that the command line gives to the variables of environments.
 *
 * @param values by the variables' names in lower case
 * @param spared an environment that keeps the values which it declares, and takes only those that
 *     it lacks
 */
public record Overrides(Map<String, String> values, @Nullable String spared) {
  public static final Overrides NONE = new Overrides(Map.of(), null);

  void applyTo(Map<String, String> variables, String environment) {
    values.forEach(environment.equals(spared) ? variables::putIfAbsent : variables::put);
  }
}
