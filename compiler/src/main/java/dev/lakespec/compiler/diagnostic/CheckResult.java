package dev.lakespec.compiler.diagnostic;

import java.util.List;

/**
 * The result of checking a project.
 *
 * @param diagnostics the errors and warnings, sorted by position
 * @param environments the names of all environments that are declared without an error
 * @param checked the names of the environments that were checked
 */
public record CheckResult(
    List<Diagnostic> diagnostics, int entities, List<String> environments, List<String> checked) {
  public boolean hasErrors() {
    return diagnostics.stream().anyMatch(Diagnostic::isError);
  }
}
