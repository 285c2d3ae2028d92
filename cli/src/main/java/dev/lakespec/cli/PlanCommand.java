package dev.lakespec.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.cli.terminal.ProgressLine;
import dev.lakespec.compiler.internal.diagnostic.DiagnosticPrinter;
import dev.lakespec.compiler.internal.layout.LoadRules;
import dev.lakespec.compiler.internal.plan.Consent;
import dev.lakespec.compiler.internal.plan.Plan;
import dev.lakespec.compiler.internal.plan.PlanComment;
import dev.lakespec.compiler.internal.plan.PlanPrinter;
import dev.lakespec.compiler.internal.plan.PlanScript;
import dev.lakespec.compiler.internal.plan.RuleChange;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.project.Project;
import dev.lakespec.compiler.internal.project.ProjectFiles;
import dev.lakespec.compiler.internal.text.Json;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.lake.Applier;
import dev.lakespec.runtime.internal.lake.OpenLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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
  int execute() throws IOException {

    Deployment deployment = deployment();
    Review review = from == null ? live(deployment) : offline(deployment, from);
    Plan plan = review.plan();
    String text =
        switch (format) {
          case SQL -> PlanScript.write(plan, review.changes(), deployment.lake());
          case JSON -> Json.write(PlanPrinter.json(plan, review.changes()));
          case MARKDOWN -> PlanComment.write(plan, review.changes(), deployment.placement());
          case TEXT ->
              PlanPrinter.text(
                  plan,
                  review.changes(),
                  new Consent(List.of(), deployment.placement()).lacking(plan.needs()),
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

  private record Review(Plan plan, List<RuleChange> changes) {}

  private Review offline(Deployment deployment, String source) throws IOException {
    Optional<Deployment> before = earlier(deployment, source);
    Plan plan = deployment.planFrom(before.orElse(null));
    Applier.requireNoRefusals(plan);
    LoadRules rules = before.map(Deployment::placement).map(LoadRules::of).orElse(LoadRules.NONE);
    return new Review(plan, RuleChange.between(rules, deployment.placement()));
  }

  private Review live(Deployment deployment) {
    try (ProgressLine progress = new ProgressLine(terminal(), false);
        OpenLake lake = open(deployment.placement(), progress)) {
      Plan plan = lake.plan(deployment);
      lake.applier().verify(plan);
      return new Review(plan, lake.ruleChanges(plan));
    }
  }

  /** Nothing if the project did not have this environment then. */
  private Optional<Deployment> earlier(Deployment deployment, String source) throws IOException {
    String name = deployment.environment().name();

    Map<String, byte[]> specs =
        Files.isDirectory(Path.of(source))
            ? ProjectFiles.read(Path.of(source))
            : new GitRevision(folder, source).specs();
    Project earlier = Project.check(specs, names -> List.of(name));
    if (earlier.hasErrors()) {
      terminal()
          .err()
          .print(new DiagnosticPrinter(terminal().colourErr()).print(earlier.diagnostics()));
      throw new LakeFailure(
          "the spec at `" + source + "` has the errors above",
          "plan from a revision that passes `lakespec check`");
    }
    Optional<Deployment> before = earlier.deployment(name);
    if (before.isPresent()
        && before.get().environment().target() != deployment.environment().target()) {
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
