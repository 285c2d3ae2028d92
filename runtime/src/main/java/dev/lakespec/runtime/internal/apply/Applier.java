package dev.lakespec.runtime.internal.apply;

import static java.util.stream.Collectors.toCollection;

import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.lake.Program;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Consent;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.PlanPrinter;
import dev.lakespec.program.plan.PlanScript;
import dev.lakespec.program.plan.Refusal;
import dev.lakespec.program.plan.Step;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.engine.Progress;
import dev.lakespec.runtime.internal.history.History;
import dev.lakespec.runtime.internal.run.PersonalRecords;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Carries out plans and scripts, after checking that the user has consented and that no stored row
 * would make a step fail.
 */
public final class Applier {
  private final Engine engine;
  private final OperationRunner runner;
  private final Progress progress;

  private final Program program;
  private final History history;

  public Applier(Engine engine, Program program, History history, Progress progress) {
    this.history = history;
    this.program = program;
    this.engine = engine;
    this.runner = new OperationRunner(engine);
    this.progress = progress;
  }

  /** Fails if the plan is refused, or stored rows would stop one of its steps. Changes nothing. */
  public void verify(Plan plan) {
    plan.requireNoRefusals();
    for (Step step : plan.steps()) {
      if (!step.probes().isEmpty()) {
        progress.starting("checking the rows of " + step.object(), 0, 0);
        runner.run(step.probeOperations());
      }
    }
  }

  /** Applies a plan. If it stops halfway, planning and applying again finishes the work. */
  public void apply(Plan plan, Consent consent) {
    verify(plan);
    List<Step> needingConsent =
        plan.steps().stream().filter(step -> !step.needs().isEmpty()).toList();
    consent
        .lacking(plan.needs())
        .ifPresent(
            flag -> {
              throw new LakeFailure(
                  "the plan needs your consent, and nothing was changed:\n"
                      + PlanPrinter.steps(needingConsent, false),
                  "if that is what you want, add " + flag);
            });
    if (!plan.steps().isEmpty()) {
      history.beginApply(plan::from).around(() -> carryOut(plan));
    }
  }

  private void carryOut(Plan plan) {
    Set<ObjectName> droppedOrMoved =
        plan.steps().stream()
            .filter(step -> step.action() == Step.Kind.DROP || step.action() == Step.Kind.RELOCATE)
            .map(Step::object)
            .collect(toCollection(HashSet::new));
    plan.to().tables().stream()
        .filter(table -> droppedOrMoved.contains(table.name()))
        .flatMap(table -> Stream.ofNullable(table.hints().renamedFrom()))
        .toList()
        .forEach(droppedOrMoved::add);
    noteFolders(
        plan.from().tables().stream()
            .filter(table -> droppedOrMoved.contains(table.name()))
            .flatMap(table -> Stream.ofNullable(table.location())));
    int done = 0;
    for (Step step : plan.steps()) {
      progress.starting(step.action().id() + " " + step.object(), done, plan.steps().size());
      try {
        if (step.action() == Step.Kind.CREATE || step.action() == Step.Kind.REWRITE) {
          deleteFoldersOfInterruptedCreates(step.object());
        }
        runner.run(step.operations());
      } catch (LakeFailure failure) {
        throw failure.in(
            "after "
                + done
                + " of "
                + Display.count(plan.steps().size(), "step")
                + ", could not "
                + step.action().id()
                + " "
                + step.object());
      }
      done++;
    }
  }

  /**
   * Runs a script. A script that {@code lakespec plan} wrote runs only if the lake is in the state
   * that the script was written for.
   */
  public void apply(PlanScript script, Consent consent) {
    Plan live = script.isFromPlan() ? requireExpectedState(script) : Plan.EMPTY;
    consent
        .lacking(script.needs())
        .ifPresent(
            flag -> {
              throw new LakeFailure(
                  "the script needs your consent, and nothing was changed",
                  "if that is what you want, add " + flag);
            });
    history
        .beginApply(
            () ->
                script.isFromPlan()
                    ? live.from()
                    : engine.catalog().read(program.catalog(), program.address()))
        .around(() -> carryOut(script, live));
  }

  private void carryOut(PlanScript script, Plan live) {
    script.expected().keySet().forEach(this::deleteFoldersOfInterruptedCreates);
    noteFolders(
        script.expected().values().stream().flatMap(state -> Stream.ofNullable(state.location())));
    progress.starting("running the script", 0, 0);
    runner.run(script.operations());
    // A script that was written offline knows only the personal data that its two specs declare.
    // Add what the live plan knows to each table's record of personal data.
    live.remembered()
        .forEach(
            (table, memory) -> {
              if (script.expected().containsKey(table)) {
                new PersonalRecords(engine).add(table, memory);
              }
            });
  }

  private void noteFolders(Stream<String> locations) {
    engine
        .migrator()
        .ifPresent(
            migrator -> migrator.noteFolders(program.address().folderList(), locations.toList()));
  }

  private void deleteFoldersOfInterruptedCreates(ObjectName table) {
    if (table.parts().size() > 1) {
      engine
          .migrator()
          .ifPresent(
              migrator ->
                  List.of(table, table.workingTable())
                      .forEach(migrator::deleteFolderOfInterruptedCreate));
    }
  }

  /**
   * Fails unless the lake is in the state that the script expects. Returns the live plan from that
   * state to the spec.
   */
  private Plan requireExpectedState(PlanScript script) {
    Catalog catalog = engine.catalog().read(program.catalog(), program.address());
    Map<ObjectName, PlanScript.State> states = PlanScript.states(catalog);
    List<String> differing = new ArrayList<>();
    script
        .expected()
        .forEach(
            (name, expected) -> {
              PlanScript.State found = states.getOrDefault(name, PlanScript.State.ABSENT);
              boolean samePlace =
                  expected.location() == null
                      ? found.location() == null
                      : found.location() != null
                          && engine.catalog().isSameLocation(expected.location(), found.location());
              if (!samePlace || !expected.fingerprint().equals(found.fingerprint())) {
                differing.add(name.toString());
              }
            });
    if (!PlanScript.digestOfOthers(catalog, script.expected().keySet(), program.address().lake())
        .equals(script.others())) {
      differing.add("objects that it does not touch");
    }
    if (!differing.isEmpty()) {
      throw new LakeFailure(
          "the lake is not in the state that the script expects, and nothing was changed; it differs in "
              + String.join(", ", differing),
          "see `lakespec plan`; if the script was cut short, `lakespec apply` finishes its work");
    }
    Plan live = program.planFrom(catalog, engine);
    Refusal.requireNone(
        live.refusals().stream()
            .filter(each -> each.stopsScripts() && script.expected().containsKey(each.object()))
            .toList());
    return live;
  }
}
