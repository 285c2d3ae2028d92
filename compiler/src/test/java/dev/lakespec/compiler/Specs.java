package dev.lakespec.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.internal.diagnostic.DiagnosticPrinter;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.project.Project;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Checks specs that a test has as text. */
final class Specs {
  private Specs() {}

  static Project check(String spec) {
    return check(Map.of("a.lake", spec.getBytes(UTF_8)));
  }

  static Project check(Map<String, byte[]> files) {
    return Project.check(files, UnaryOperator.identity());
  }

  static Project valid(String spec) {
    Project project = check(spec);
    assertThat(new DiagnosticPrinter(false).print(project.diagnostics())).isEmpty();
    return project;
  }

  static Entity entity(Project project, String layer, String name) {
    return project.model().entities().get(new EntityName(layer, name));
  }
}
