package dev.lakespec.compiler;

import dev.lakespec.compiler.diagnostic.CheckResult;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.bindings.Bindings;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.preview.AdHocSql;
import dev.lakespec.compiler.internal.project.Project;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.testing.TestWriter;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.syntax.Syntax;
import dev.lakespec.compiler.threads.Workers;
import dev.lakespec.program.Unstable;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.plan.Review;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.testing.TestSuite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A project, checked and compiled in memory. It opens no lake and writes no file. */
public final class Compilation {
  private final Project project;

  private final Workers workers;
  private final Map<String, Deployment> deployments = new ConcurrentHashMap<>();

  Compilation(Project project, Workers workers) {
    this.project = project;
    this.workers = workers;
  }

  /**
   * A mistake in a spec.
   *
   * @param error false for a warning
   * @param code such as {@code LS0301}; a code never changes its meaning
   * @param message what is wrong
   * @param file the path from the project folder, with forward slashes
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
    return Workspace.of(projectFolder).compile();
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
   * {@return the text of each generated file, by its path below {@code generated/}} The map is
   * empty if the specs have errors.
   */
  public SortedMap<String, String> files() {
    SortedMap<String, String> files = new TreeMap<>();
    for (String environment : project.environments()) {
      deployment(environment)
          .ifPresent(
              each ->
                  each.files().forEach((path, text) -> files.put(environment + "/" + path, text)));
    }
    return files;
  }

  /** {@return whether any of the problems is an error} */
  public boolean hasErrors() {
    return project.hasErrors();
  }

  /** {@return the names of the environments that are declared without an error} */
  public List<String> environments() {
    return project.environments();
  }

  /**
   * Plans offline, as {@code lakespec plan --from} does.
   *
   * @param earlier the project as it was; if it lacks the environment, the plan starts from an
   *     empty lake
   * @param environment the name of an environment of this project
   * @return the steps and the changed load rules. A plan that has refusals cannot be applied
   * @throws IllegalArgumentException if either project has errors, this one lacks the environment,
   *     or the environment's target has changed
   */
  public Review planFrom(Compilation earlier, String environment) {
    if (hasErrors() || earlier.hasErrors()) {
      throw new IllegalArgumentException("a spec has errors");
    }
    Deployment after =
        deployment(environment)
            .orElseThrow(
                () ->
                    new IllegalArgumentException("there is no environment `" + environment + "`"));
    Deployment before = earlier.deployment(environment).orElse(null);
    if (before != null && !before.hasSameTarget(after)) {
      throw new IllegalArgumentException(
          "the environment `" + environment + "` had another target");
    }
    return after.reviewFrom(before);
  }

  /**
   * Lists the errors and warnings.
   *
   * @return the diagnostics, with their places in the specs
   */
  @Unstable
  public List<Diagnostic> diagnostics() {
    return project.diagnostics();
  }

  /**
   * Sums up the check, as the command line prints it.
   *
   * @return the diagnostics, and what was checked
   */
  @Unstable
  public CheckResult result() {
    return new CheckResult(
        diagnostics(),
        model().entities().size(),
        environments(),
        project.placements().stream().map(placement -> placement.environment().name()).toList());
  }

  /**
   * Gives access to the checked project.
   *
   * @return the layers, entities and environments, resolved and typed
   */
  @Unstable
  public Model model() {
    return project.model();
  }

  /**
   * Gives access to the statements, as editors need them.
   *
   * @return the statements of all specs, also if some have errors
   */
  @Unstable
  public Syntax syntax() {
    return project.syntax();
  }

  /**
   * Finds what one environment compiles to. Only a project without errors has deployments.
   *
   * @param environment the name of an environment
   * @return the deployment, if there is one
   */
  @Unstable
  public Optional<Deployment> deployment(String environment) {
    return placementOf(environment)
        .filter(any -> !hasErrors())
        .map(
            placement ->
                deployments.computeIfAbsent(
                    placement.environment().name(), any -> new Deployment(placement, workers)));
  }

  /**
   * Finds an environment's lake. The address is known even while an entity has errors.
   *
   * @param environment the name of an environment
   * @return where the lake is, if the environment is known
   */
  @Unstable
  public Optional<LakeAddress> address(String environment) {
    return placementOf(environment).map(Deployment::addressOf);
  }

  /**
   * Lets a statement call the project's macros and read its file sets, also while some entity has
   * errors.
   *
   * @param environment the name of an environment that was checked
   * @param statement any statement of Spark SQL
   * @return what to execute
   */
  @Unstable
  public BoundQuery bind(String environment, String statement) {
    return new AdHocSql(project.syntax(), placementOf(environment).orElseThrow()).bind(statement);
  }

  /**
   * Compiles the unit tests, for the first environment that was checked. The specs must have no
   * errors.
   *
   * @return the tests, with that environment's settings of Spark SQL
   */
  @Unstable
  public TestSuite tests() {
    Environment environment = project.placements().get(0).environment();
    TestWriter writer = new TestWriter(model(), environment);
    return new TestSuite(
        environment.settings(), model().tests().stream().map(writer::write).toList());
  }

  private Optional<Placement> placementOf(String environment) {
    return project.placements().stream()
        .filter(each -> each.environment().name().equals(Name.key(environment)))
        .findFirst();
  }

  /**
   * Compares the generated files with a folder.
   *
   * @param folder where the generated files belong
   * @param whole whether the files of environments that no longer exist count as left over
   * @return how the folder differs
   * @throws IOException if the folder cannot be read
   */
  @Unstable
  public GeneratedFolder generatedIn(Path folder, boolean whole) throws IOException {
    return GeneratedFolder.compare(folder, files(), result().checked(), whole, workers);
  }

  /**
   * Generates a Java record for each entity.
   *
   * @param javaPackage the package of the records
   * @return the source of each record, by its path
   */
  @Unstable
  public OwnedText bindings(String javaPackage) {
    return new OwnedText(Bindings.of(model(), javaPackage), Bindings.HEADER);
  }
}
