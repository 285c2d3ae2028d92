package dev.lakespec.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.Deployment;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.compiler.diagnostic.DiagnosticPrinter;
import dev.lakespec.program.plan.Consent;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.PlanPrinter;
import dev.lakespec.program.plan.PlanScript;
import dev.lakespec.program.plan.Review;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Json;
import dev.lakespec.runtime.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code lakespec plan}. */
@Command(
    name = "plan",
    description = "Show the steps from the lake, or an earlier spec, to this spec.",
    footer = {
      "  lakespec plan",
      "  lakespec plan --from origin/main -e prod --format markdown",
      "  lakespec plan --from HEAD~1 --format sql --out change.sql"
    })
final class PlanCommand extends ProjectCommand {
  enum Format {
    TEXT,
    SQL,
    JSON,
    MARKDOWN
  }

  @Option(
      names = "--from",
      paramLabel = "REF|DIR",
      description = "Plan offline, from the spec at a git revision or in a folder.")
  @Nullable String from;

  @Option(
      names = "--format",
      paramLabel = "text|sql|json|markdown",
      description = "Default: text. markdown is a comment for a pull request.")
  Format format = Format.TEXT;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Write the plan here in place of standard output.")
  @Nullable Path out;

  @Option(names = "--exit-code", description = "Exit with 3 if there are steps.")
  boolean exitCode;

  @Override
  boolean needsEngine() {
    return from == null;
  }

  @Override
  int execute() throws IOException, Lake.Failure {

    Deployment deployment = deployment();
    Review review = from == null ? live(deployment) : offline(deployment, from);
    Plan plan = review.plan();
    String text =
        switch (format) {
          case SQL -> PlanScript.write(plan, review.ruleChanges(), deployment.address().lake());
          case JSON -> Json.write(PlanPrinter.json(plan, review.ruleChanges()));
          case MARKDOWN -> deployment.markdown(review);
          case TEXT ->
              PlanPrinter.text(
                  plan,
                  review.ruleChanges(),
                  new Consent(List.of(), deployment).lacking(plan.needs()),
                  out == null && terminal().colourOut());
        };
    if (out == null) {
      terminal().out().print(text);
    } else {
      Files.createDirectories(out.toAbsolutePath().resolveSibling("."));
      Files.write(out, text.getBytes(UTF_8));
    }
    return exitCode && !plan.steps().isEmpty() ? ExitStatus.DIFFERENCES : ExitStatus.DONE;
  }

  private Review offline(Deployment deployment, String source) throws IOException {
    Review review = deployment.reviewFrom(earlier(deployment, source).orElse(null));
    review.plan().requireNoRefusals();
    return review;
  }

  private Review live(Deployment deployment) throws Lake.Failure {
    try (ProgressLine progress = new ProgressLine(terminal(), false);
        Lake lake = lake(deployment, progress)) {
      return lake.plan();
    }
  }

  /**
   * The deployment of the earlier spec at {@code source}, which is a folder or a git revision.
   * Empty if that spec does not have this environment.
   */
  private Optional<Deployment> earlier(Deployment deployment, String source) throws IOException {
    String name = deployment.address().environment();
    Workspace specs =
        Files.isDirectory(Path.of(source))
            ? Workspace.of(Path.of(source))
            : Workspace.atRevision(folder, source);
    Compilation earlier = withVariables(specs).compile(Workspace.only(name));
    if (earlier.hasErrors()) {
      terminal()
          .err()
          .print(new DiagnosticPrinter(terminal().colourErr()).print(earlier.diagnostics()));
      throw new LakeFailure(
          "the spec at `" + source + "` has the errors above",
          "plan from a revision that passes `lakespec check`");
    }
    Optional<Deployment> before = earlier.deployment(name);
    if (before.isPresent() && !before.get().hasSameTarget(deployment)) {
      throw new LakeFailure(
          "at `" + source + "` the environment `" + name + "` has another target",
          "give the new target an environment of its own");
    }
    return before;
  }

  @Override
  Optional<ObjectNode> emptyDocument() {
    return format == Format.JSON
        ? Optional.of(PlanPrinter.json(Plan.EMPTY, List.of()))
        : Optional.empty();
  }
}
