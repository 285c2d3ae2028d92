package dev.lakespec.lsp.assist;

import static java.util.stream.Collectors.groupingBy;

import dev.lakespec.compiler.Deployment;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.PlanScript;
import dev.lakespec.program.plan.Review;
import dev.lakespec.program.plan.Risk;
import dev.lakespec.program.plan.RuleChange;
import dev.lakespec.program.plan.Step;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Display;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What the plan from git's {@code HEAD} does to each entity, in one environment. */
public final class Migrations {
  private static final int LONGEST_TITLE = 100;

  private final Map<EntityName, List<Step>> steps = new HashMap<>();
  private final Map<EntityName, List<String>> refusals = new HashMap<>();
  private final Map<EntityName, String> refreshes = new HashMap<>();
  private final Map<String, List<RuleChange>> rules;

  public Migrations(Deployment deployment, Review review) {
    int depth = deployment.naming().schemaOf("any").parts().size();
    Function<ObjectName, Optional<EntityName>> owner =
        name ->
            Optional.of(name).filter(any -> name.parts().size() > depth).map(deployment::ownerOf);
    Plan plan = review.plan();
    plan.steps()
        .forEach(
            step ->
                owner
                    .apply(step.object())
                    .ifPresent(
                        name -> steps.computeIfAbsent(name, any -> new ArrayList<>()).add(step)));
    plan.refusals()
        .forEach(
            each ->
                owner
                    .apply(each.object())
                    .ifPresent(
                        name ->
                            refusals
                                .computeIfAbsent(name, any -> new ArrayList<>())
                                .add(each.message() + "; " + each.hint())));
    plan.refresh()
        .forEach((table, why) -> owner.apply(table).ifPresent(name -> refreshes.put(name, why)));
    rules = review.ruleChanges().stream().collect(groupingBy(RuleChange::object));
  }

  /** One line: the risks, and then the changes. */
  public String titleOf(EntityName entity) {
    List<Step> own = steps.getOrDefault(entity, List.of());
    List<String> risks =
        new ArrayList<>(refusals.containsKey(entity) ? List.of("refused") : List.of());
    own.stream()
        .flatMap(step -> step.risks().stream())
        .distinct()
        .sorted()
        .map(Risk::id)
        .forEach(risks::add);
    risks.addAll(refreshes.containsKey(entity) ? List.of("full refresh") : List.of());
    List<String> changes = new ArrayList<>(refusals.getOrDefault(entity, List.of()));
    own.stream()
        .map(
            step ->
                step.summary().startsWith(step.action().id() + " ")
                    ? step.summary()
                    : step.action().id() + " " + step.summary())
        .distinct()
        .forEach(changes::add);
    int edited = rules.getOrDefault(entity.toString(), List.of()).size();
    changes.addAll(
        edited == 0 ? List.of() : List.of(Display.count(edited, "load rule") + " edited"));
    return changes.isEmpty() && risks.isEmpty()
        ? "No change since HEAD"
        : Display.shortened(
            Display.printable(
                "Since HEAD"
                    + (risks.isEmpty() ? "" : " (" + String.join(", ", risks) + ")")
                    + ": "
                    + String.join("; ", changes)),
            LONGEST_TITLE);
  }

  /** The entity's steps as SQL, for reading. */
  public String scriptOf(EntityName entity) {
    List<String> parts =
        new ArrayList<>(
            List.of(
                Quote.comment(
                        "What the plan from HEAD does to "
                            + entity
                            + ". `lakespec plan --from HEAD` shows the whole plan.")
                    + "\n"));
    refusals
        .getOrDefault(entity, List.of())
        .forEach(why -> parts.add(Quote.comment("Refused: " + why) + "\n"));
    Optional.ofNullable(refreshes.get(entity))
        .ifPresent(why -> parts.add(Quote.comment("It needs a full refresh: " + why) + "\n"));
    steps.getOrDefault(entity, List.of()).forEach(step -> parts.add(PlanScript.section(step)));
    rules
        .getOrDefault(entity.toString(), List.of())
        .forEach(
            rule ->
                parts.add(
                    Quote.comment(rule.rule() + ": " + String.join(" → ", rule.sides())) + "\n"));
    return String.join("\n", parts);
  }
}
