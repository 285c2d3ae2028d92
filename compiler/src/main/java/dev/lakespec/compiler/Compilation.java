package dev.lakespec.compiler;

import dev.lakespec.compiler.internal.project.Project;
import dev.lakespec.compiler.internal.project.ProjectFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A project folder, checked and compiled in memory. It opens no lake and writes no file. */
public final class Compilation {
  private final Project project;

  private Compilation(Project project) {
    this.project = project;
  }

  /**
   * A mistake in a spec.
   *
   * @param error false for a warning
   * @param code such as {@code LS0301}; it keeps its meaning for good
   * @param message what is wrong
   * @param file from the project folder, with forward slashes
   * @param line counted from 1
   * @param column counted from 1, in code points
   * @param hint what to do, or null
   */
  public record Problem(
      boolean error,
      String code,
      String message,
      String file,
      int line,
      int column,
      @Nullable String hint) {}

  /**
   * Checks every {@code *.lake} file below a folder, for every environment.
   *
   * @param projectFolder the folder of the specs
   * @return the result, also if the specs have errors
   * @throws IOException if the folder or a spec cannot be read
   */
  public static Compilation of(Path projectFolder) throws IOException {
    return new Compilation(
        Project.check(ProjectFiles.read(projectFolder), UnaryOperator.identity()));
  }

  /** {@return the errors and warnings, sorted by position} */
  public List<Problem> problems() {
    return project.diagnostics().stream()
        .map(
            each ->
                new Problem(
                    each.isError(),
                    each.code().id(),
                    each.message(),
                    each.span().file().path(),
                    each.span().line(),
                    each.span().column(),
                    each.hint()))
        .toList();
  }

  /**
   * {@return the text of each generated file, by its path below {@code generated/}} There are none
   * after an error.
   */
  public SortedMap<String, String> files() {
    return project.files();
  }
}
