package dev.lakespec.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.diagnostic.DiagnosticPrinter;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.names.EntityName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** Checks specs that a test has as text. */
final class Specs {
  private Specs() {}

  static Compilation check(String spec) {
    return check(Map.of("a.lake", spec.getBytes(UTF_8)));
  }

  static Compilation check(Map<String, byte[]> files) {
    try {
      return Workspace.inMemory(files).compile();
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  static Compilation valid(String spec) {
    Compilation project = check(spec);
    assertThat(new DiagnosticPrinter(false).print(project.diagnostics())).isEmpty();
    return project;
  }

  static Entity entity(Compilation project, String layer, String name) {
    return project.model().entities().get(new EntityName(layer, name));
  }

  static Deployment deployed(String spec) {
    Compilation project = valid(spec);
    return project.deployment(project.environments().get(0)).orElseThrow();
  }
}
