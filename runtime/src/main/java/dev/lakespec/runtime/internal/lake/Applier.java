package dev.lakespec.runtime.internal.lake;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.lakespec.compiler.internal.catalog.Catalog;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.diff.Refusal;
import dev.lakespec.compiler.internal.plan.Consent;
import dev.lakespec.compiler.internal.plan.Directive;
import dev.lakespec.compiler.internal.plan.Plan;
import dev.lakespec.compiler.internal.plan.PlanPrinter;
import dev.lakespec.compiler.internal.plan.PlanScript;
import dev.lakespec.compiler.internal.plan.Step;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.runtime.internal.engine.Engine;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import dev.lakespec.runtime.internal.engine.Progress;
import dev.lakespec.runtime.internal.run.PersonalRecords;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Carries out plans and scripts, once they have consent and the stored rows allow them. */
public final class Applier {
  private final Engine engine;
  private final ScriptRunner runner;
  private final Progress progress;

  private final String folderList;

  Applier(Engine engine, String folderList, Progress progress) {
    this.folderList = folderList;
    this.engine = engine;
    this.runner = new ScriptRunner(engine);
    this.progress = progress;
  }

  public static void requireNoRefusals(Plan plan) {
    requireNone(plan.refusals());
  }

  private static void requireNone(List<Refusal> refusals) {
    if (!refusals.isEmpty()) {
      throw new LakeFailure(
          refusals.stream()
              .map(each -> each.object() + ": " + each.message())
              .collect(joining("\n  ", "the plan is refused, and nothing was changed:\n  ", "")),
          refusals.stream().map(Refusal::hint).distinct().collect(joining("\n")));
    }
  }

  /** Fails if the plan is refused, or stored rows would stop one of its steps. Changes nothing. */
  public void verify(Plan plan) {
    requireNoRefusals(plan);
    for (Step step : plan.steps()) {
      for (Step.Probe probe : step.probes()) {
        progress.starting("checking the rows of " + step.object(), 0, 0);
        runner.probe(step.object().toString(), probe);
      }
    }
  }

  /** A plan that stops half way is finished by planning and applying again. */
  public void apply(Plan plan, Consent consent) {
    verify(plan);
    List<Step> needy = plan.steps().stream().filter(step -> !step.needs().isEmpty()).toList();
    consent
        .lacking(plan.needs())
        .ifPresent(
            flag -> {
              throw new LakeFailure(
                  "the plan needs your consent, and nothing was changed:\n"
                      + PlanPrinter.steps(needy, false),
                  "if that is what you want, add " + flag);
            });
    Set<ObjectName> leaving =
        plan.steps().stream()
            .filter(step -> step.action() == Step.Kind.DROP || step.action() == Step.Kind.RELOCATE)
            .map(Step::object)
            .collect(toCollection(HashSet::new));
    plan.to().tables().stream()
        .filter(table -> leaving.contains(table.name()))
        .flatMap(table -> Stream.ofNullable(table.hints().renamedFrom()))
        .toList()
        .forEach(leaving::add);
    noteFolders(
        plan.from().tables().stream()
            .filter(table -> leaving.contains(table.name()))
            .flatMap(table -> Stream.ofNullable(table.location())));
    int done = 0;
    for (Step step : plan.steps()) {
      progress.starting(step.action().id() + " " + step.object(), done, plan.steps().size());
      try {
        if (step.action() == Step.Kind.CREATE || step.action() == Step.Kind.REWRITE) {
          clearStillborn(step.object());
        }
        runner.run(step.sql());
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

  /** A script from {@code plan} runs only against the state that it was written for. */
  public void apply(PlanScript script, Deployment deployment, Consent consent) {
    ScriptRunner.checkDirectives(script.statements());
    Plan live = script.format() == null ? Plan.EMPTY : requireExpectedState(script, deployment);
    consent
        .lacking(script.needs())
        .ifPresent(
            flag -> {
              throw new LakeFailure(
                  "the script needs your consent, and nothing was changed",
                  "if that is what you want, add " + flag);
            });
    script.expected().keySet().forEach(this::clearStillborn);
    noteFolders(
        script.expected().values().stream().flatMap(state -> Stream.ofNullable(state.location())));
    progress.starting("running the script", 0, 0);
    runner.run(script.statements());
    // A script that was written offline knows only what two specs say of the personal data.
    live.remembered()
        .forEach(
            (table, memory) -> {
              if (script.expected().containsKey(table)) {
                new PersonalRecords(engine).add(table, memory);
              }
            });
  }

  private void noteFolders(Stream<String> locations) {
    engine.noteFolders(folderList, locations.toList());
  }

  private void clearStillborn(ObjectName table) {
    if (table.parts().size() > 1) {
      List.of(table, table.workingTable()).forEach(engine::clearStillborn);
    }
  }

  /** Returns the plan from the lake as it is to the spec. */
  private Plan requireExpectedState(PlanScript script, Deployment deployment) {
    if (!Directive.FORMAT.equals(script.format())) {
      throw new LakeFailure(
          "the script has the format `" + script.format() + "`, which this Lakespec does not know",
          "use the version that wrote it, or a later one");
    }
    Catalog catalog = engine.read(deployment);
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
                          && engine.isSameLocation(expected.location(), found.location());
              if (!samePlace || !expected.fingerprint().equals(found.fingerprint())) {
                differing.add(name.toString());
              }
            });
    if (!PlanScript.digestOfOthers(catalog, script.expected().keySet(), deployment.lake())
        .equals(script.others())) {
      differing.add("objects that it does not touch");
    }
    if (!differing.isEmpty()) {
      throw new LakeFailure(
          "the lake is not in the state that the script expects, and nothing was changed; it differs in "
              + String.join(", ", differing),
          "see `lakespec plan`; if the script was cut short, `lakespec apply` finishes its work");
    }
    Plan live = deployment.planFrom(catalog, engine);
    requireNone(
        live.refusals().stream()
            .filter(each -> each.stopsScripts() && script.expected().containsKey(each.object()))
            .toList());
    return live;
  }
}
