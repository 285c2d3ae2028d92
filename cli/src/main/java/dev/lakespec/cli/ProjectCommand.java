package dev.lakespec.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.cli.terminal.SameLake;
import dev.lakespec.cli.terminal.Terminal;
import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.Deployment;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.compiler.diagnostic.CheckResult;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.DiagnosticPrinter;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.program.text.Version;
import dev.lakespec.runtime.Lake;
import dev.lakespec.runtime.engine.Opening;
import dev.lakespec.runtime.engine.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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

  @Mixin VariableOption variables;

  /** The spec has errors. */
  static final class InvalidSpec extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final transient List<Diagnostic> diagnostics;

    InvalidSpec(List<Diagnostic> diagnostics) {
      this.diagnostics = diagnostics;
    }
  }

  abstract int execute() throws IOException, Lake.Failure;

  /** False for a command that the offline package has. */
  boolean needsEngine() {
    return true;
  }

  /**
   * With {@code --format json}, the document to print if the command fails before it has a result.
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
      if (needsEngine()
          && Main.class.getResource("/org/apache/spark/sql/classic/SparkSession.class") == null) {
        throw new LakeFailure(
            "`" + spec.qualifiedName() + "` needs Spark, and this is the offline package",
            "install lakespec-" + Version.NUMBER + ".tar.gz, which has every command");
      }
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
    } catch (Lake.Failure failure) {
      return fail(failure.problem());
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
    return main().terminal.about(new SameLake(environment, variables.given));
  }

  void print(JsonNode document) {
    terminal().out().print(Json.write(document));
  }

  ParameterException wrongUsage(String message) {
    return new ParameterException(spec.commandLine(), message);
  }

  List<String> chosenAmong(List<String> names) {
    return chosenOf(names).stream().toList();
  }

  private Optional<String> chosenOf(List<String> names) {
    if (environment != null) {
      return Optional.of(Name.key(environment));
    }
    return names.contains("local")
        ? Optional.of("local")
        : names.size() == 1 ? Optional.of(names.get(0)) : Optional.empty();
  }

  void requireNoErrors(List<Diagnostic> diagnostics) {
    terminal().err().print(new DiagnosticPrinter(terminal().colourErr()).print(diagnostics));
    if (diagnostics.stream().anyMatch(Diagnostic::isError)) {
      throw new InvalidSpec(diagnostics);
    }
  }

  /** The project's workspace. Fails unless the folder has a spec file. */
  Workspace workspace() throws IOException {
    if (!Files.isDirectory(folder)) {
      throw wrongUsage("there is no project folder " + folder);
    }
    Workspace workspace = Workspace.withCache(folder);
    if (!workspace.hasSpecs()) {
      throw new LakeFailure(
          "there is no .lake file in " + folder.toAbsolutePath().normalize(),
          "name the project's folder with -p, or start one with `lakespec init`");
    }
    variables.requireMentioned(workspace, this);
    return withVariables(workspace);
  }

  Workspace withVariables(Workspace workspace) {
    return workspace.override(variables.values(this), null);
  }

  /** Checks the project for the environment that {@code -e} names, or else for all. */
  Compilation checkAll() throws IOException {
    return check(Workspace.only(environment));
  }

  /** Checks the project for the one environment that a command works on. */
  Compilation checkOne() throws IOException {
    return check(this::chosenAmong);
  }

  private Compilation check(UnaryOperator<List<String>> choice) throws IOException {
    Compilation project = workspace().compile(choice);
    requireKnownEnvironment(project.result());
    return project;
  }

  void requireKnownEnvironment(CheckResult result) {
    if (environment != null && !result.hasErrors() && result.checked().isEmpty()) {
      throw wrongUsage(
          "there is no environment `"
              + environment
              + "`; use "
              + Suggestions.oneOf(result.environments()));
    }
  }

  /** Prints a project's diagnostics, and ends the command if one is an error. */
  Compilation requireValid(Compilation project) {
    requireNoErrors(project.diagnostics());
    return project;
  }

  /**
   * The address of the chosen environment's lake. It is available even while an entity has errors,
   * so that the lake can still be queried.
   */
  LakeAddress addressOf(Compilation project) {
    return chosenOf(project.environments())
        .flatMap(project::address)
        .orElseGet(() -> deploymentOf(requireValid(project)).address());
  }

  /** The deployment to the chosen environment. The project must have no errors. */
  Deployment deploymentOf(Compilation project) {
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

  /** This environment, and the other one that {@code --from} names. */
  record Both(Deployment here, Deployment there) {}

  /**
   * {@code --var} is meant for this environment, so the other keeps the values that it declares.
   */
  Both deploymentsWith(String other) throws IOException {
    String name = Name.key(other);
    Compilation project =
        workspace()
            .override(variables.values(this), name)
            .compile(names -> Lists.plus(chosenAmong(names), name));
    requireValid(project);
    for (String each :
        Stream.concat(Stream.of(name), Stream.ofNullable(environment).map(Name::key)).toList()) {
      if (!project.environments().contains(each)) {
        throw wrongUsage(
            "there is no environment `"
                + each
                + "`; use "
                + Suggestions.oneOf(project.environments()));
      }
    }
    Deployment here = deploymentOf(project);
    if (here.address().environment().equals(name)) {
      throw wrongUsage(
          "--from names the environment that the command works on; choose that one with -e");
    }
    return new Both(here, project.deployment(name).orElseThrow());
  }

  Lake lake(Deployment deployment, Progress progress) {
    return Lake.of(folder, deployment, opening(progress));
  }

  Opening opening(Progress progress) {
    return new Opening(main().starter, spec.qualifiedName(), progress);
  }
}
