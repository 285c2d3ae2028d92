package dev.lakespec.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.cli.cache.ProjectCache;
import dev.lakespec.cli.terminal.Terminal;
import dev.lakespec.compiler.internal.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.diagnostic.DiagnosticPrinter;
import dev.lakespec.compiler.internal.diagnostic.Suggestions;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.project.Project;
import dev.lakespec.compiler.internal.project.ProjectFiles;
import dev.lakespec.compiler.internal.text.Json;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.engine.Progress;
import dev.lakespec.runtime.internal.lake.OpenLake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What all commands share: the project, the environment, and how a failure is reported. */
@Command(footerHeading = "%nExamples:%n", sortOptions = false)
abstract class ProjectCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(
      names = {"-p", "--project"},
      paramLabel = "DIR",
      description = "The project folder. Default: the current one.")
  Path folder = Path.of(".");

  @Option(
      names = {"-e", "--env"},
      paramLabel = "NAME",
      description = "The environment.")
  @Nullable String environment;

  /** The spec has errors. */
  static final class InvalidSpec extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final transient List<Diagnostic> diagnostics;

    InvalidSpec(List<Diagnostic> diagnostics) {
      this.diagnostics = diagnostics;
    }
  }

  abstract int execute() throws IOException;

  /**
   * With {@code --format json}, the document to print if the command fails before it has its own.
   */
  Optional<ObjectNode> emptyDocument() {
    return Optional.empty();
  }

  Optional<ObjectNode> failedDocument(String error) {
    return emptyDocument().map(document -> document.put("error", error));
  }

  @Override
  public final Integer call() {
    try {
      return execute();
    } catch (InvalidSpec invalid) {
      emptyDocument()
          .ifPresent(
              document ->
                  print(
                      document
                          .put("error", "the spec has errors")
                          .<ObjectNode>setAll(CheckCommand.json(invalid.diagnostics))));
      return ExitStatus.PROBLEM;
    } catch (IOException failure) {
      return fail(LakeFailure.of(failure));
    } catch (UncheckedIOException failure) {
      return fail(LakeFailure.of(requireNonNull(failure.getCause())));
    } catch (LakeFailure failure) {
      return fail(failure);
    } catch (ParameterException wrong) {
      failedDocument(String.valueOf(wrong.getMessage())).ifPresent(this::print);
      throw wrong;
    }
  }

  private int fail(LakeFailure failure) {
    terminal().error(failure);
    failedDocument(failure.getMessage()).ifPresent(this::print);
    return ExitStatus.PROBLEM;
  }

  Main main() {
    return (Main) spec.root().userObject();
  }

  Terminal terminal() {
    return main().terminal;
  }

  void print(JsonNode document) {
    terminal().out().print(Json.write(document));
  }

  ParameterException wrongUsage(String message) {
    return new ParameterException(spec.commandLine(), message);
  }

  /** Checks the project for the environment that {@code -e} names, or else for all. */
  Project checkAll() throws IOException {
    return checkAll(cache());
  }

  Project checkAll(ProjectCache cache) {
    return check(cache, names -> environment == null ? names : List.of(Name.key(environment)));
  }

  ProjectCache cache() throws IOException {
    return new ProjectCache(folder, specs(), environment);
  }

  /** Checks the project for the one environment that a command works on. */
  Project checkOne() throws IOException {
    return check(cache(), this::chosenAmong);
  }

  List<String> chosenAmong(List<String> names) {
    return chosenOf(names).stream().toList();
  }

  /** The content of each of the project's specs, by its path. */
  SortedMap<String, byte[]> specs() throws IOException {
    if (!Files.isDirectory(folder)) {
      throw wrongUsage("there is no project folder " + folder);
    }
    SortedMap<String, byte[]> specs = ProjectFiles.read(folder);
    if (specs.isEmpty()) {
      throw new LakeFailure(
          "there is no .lake file in " + folder.toAbsolutePath().normalize(),
          "name the project's folder with -p, or start one with `lakespec init`");
    }
    return specs;
  }

  private Project check(ProjectCache cache, UnaryOperator<List<String>> choice) {
    Project project = cache.check(choice);
    if (environment != null && !project.hasErrors() && project.placements().isEmpty()) {
      throw wrongUsage(
          "there is no environment `"
              + environment
              + "`; use "
              + Suggestions.oneOf(project.environments()));
    }
    return project;
  }

  private Optional<String> chosenOf(List<String> names) {
    if (environment != null) {
      return Optional.of(Name.key(environment));
    }
    return names.contains("local")
        ? Optional.of("local")
        : names.size() == 1 ? Optional.of(names.get(0)) : Optional.empty();
  }

  /** Prints a project's diagnostics, and ends the command if one is an error. */
  Project requireValid(Project project) {
    requireNoErrors(project.diagnostics());
    return project;
  }

  void requireNoErrors(List<Diagnostic> diagnostics) {
    terminal().err().print(new DiagnosticPrinter(terminal().colourErr()).print(diagnostics));
    if (diagnostics.stream().anyMatch(Diagnostic::isError)) {
      throw new InvalidSpec(diagnostics);
    }
  }

  /**
   * The one environment's, even while an entity has errors: the lake can be looked at meanwhile.
   */
  Placement placementOf(Project project) {
    return project.placements().isEmpty()
        ? deploymentOf(requireValid(project)).placement()
        : project.placements().get(0);
  }

  /** The deployment to the one environment, of a project without errors. */
  Deployment deploymentOf(Project project) {
    return chosenOf(project.environments())
        .flatMap(project::deployment)
        .orElseThrow(
            () ->
                wrongUsage(
                    "choose an environment with -e: " + Suggestions.oneOf(project.environments())));
  }

  Deployment deployment() throws IOException {
    return deploymentOf(requireValid(checkOne()));
  }

  OpenLake open(Placement placement, Progress progress) {
    return OpenLake.open(folder, placement, main().starter, spec.qualifiedName(), progress);
  }
}
