package dev.lakespec.program.plan;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.program.Unstable;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Style;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints a plan as text or as JSON. */
@Unstable
public final class PlanPrinter {
  private PlanPrinter() {}

  /**
   * The plan as text for a terminal.
   *
   * @param flag the {@code --allow} option that applying the plan needs, if any
   */
  public static String text(
      Plan plan, List<RuleChange> changes, Optional<String> flag, boolean colour) {
    String total = "\nPlan: " + counts(plan) + ".\n";
    return (plan.steps().isEmpty()
            ? (changes.isEmpty() ? "No changes.\n" : "No table or view changes.\n")
            : steps(plan.steps(), colour) + total)
        + flag.map(words -> "Applying it needs " + Style.BOLD.apply(words, colour) + "\n")
            .orElse("")
        + ruleChanges(changes, colour)
        + followUps(plan);
  }

  private static String ruleChanges(List<RuleChange> changes, boolean colour) {
    if (changes.isEmpty()) {
      return "";
    }
    StringBuilder text = new StringBuilder("\nThese edits change what the next run loads:\n");
    int width = changes.stream().mapToInt(change -> change.object().length()).max().orElse(0);
    for (RuleChange change : changes) {
      text.append(
          "  "
              + Style.YELLOW.apply("~", colour)
              + " "
              + Style.BOLD.apply(change.object(), colour)
              + " ".repeat(width - change.object().length() + 2)
              + Display.printable(change.rule())
              + "\n");
      List<String> sides = change.sides();
      Stream.concat(
              Stream.of("from " + sides.get(0), "to   " + sides.get(1)), change.finding().stream())
          .forEach(
              line ->
                  text.append(" ".repeat(width + 8)).append(Display.printable(line)).append('\n'));
    }
    return text.toString();
  }

  /** The number of steps of each kind, such as {@code 2 to create, 1 to alter}. */
  public static String counts(Plan plan) {
    return plan.steps().stream()
        .collect(Collectors.groupingBy(Step::action, TreeMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .map(each -> each.getValue() + " to " + each.getKey().id())
        .collect(joining(", "));
  }

  /** One line for each step, with the step's details below it. */
  public static String steps(List<Step> steps, boolean colour) {
    StringBuilder text = new StringBuilder();
    int width = steps.stream().mapToInt(step -> step.object().toString().length()).max().orElse(0);
    for (Step step : steps) {
      String sign =
          switch (step.action()) {
            case CREATE -> Style.GREEN.apply("+", colour);
            case ADOPT, ALTER, OPTIMIZE -> Style.YELLOW.apply("~", colour);
            case REWRITE, RELOCATE -> Style.RED.apply("±", colour);
            case DROP -> Style.RED.apply("-", colour);
          };
      String name = step.object().toString();
      text.append(
              "  "
                  + sign
                  + " "
                  + Style.BOLD.apply(name, colour)
                  + " ".repeat(width - name.length() + 2)
                  + Display.printable(step.summary()))
          .append(
              step.risks().isEmpty()
                  ? ""
                  : "  "
                      + (step.risks().contains(Risk.DATA_LOSS) ? Style.RED : Style.YELLOW)
                          .apply(risks(step), colour))
          .append('\n');
      step.details()
          .forEach(
              line ->
                  text.append(" ".repeat(width + 8)).append(Display.printable(line)).append('\n'));
    }
    return text.toString();
  }

  /** What is left for the user to do: the notes, and the full refreshes. */
  public static String followUps(Plan plan) {
    String notes =
        plan.notes().stream()
            .map(note -> "\nNote: " + Display.printable(note) + ".\n")
            .collect(joining());
    return plan.refresh().isEmpty()
        ? notes
        : notes
            + plan.refresh().entrySet().stream()
                .map(
                    each -> "  " + each.getKey() + ": " + Display.printable(each.getValue()) + "\n")
                .collect(
                    joining(
                        "",
                        "\nThese must be loaded again from the start, with `--full-refresh`:\n",
                        ""));
  }

  public static ObjectNode json(Plan plan, List<RuleChange> changes) {
    ObjectNode document = Json.object();
    ArrayNode steps = document.putArray("steps");
    for (Step step : plan.steps()) {
      ObjectNode node =
          steps
              .addObject()
              .put("object", step.object().toString())
              .put("action", step.action().id())
              .put(
                  "summary",
                  Stream.concat(Stream.of(step.summary()), step.details().stream())
                      .collect(joining("; ")));
      step.risks().stream().map(Risk::id).forEach(node.putArray("risks")::add);
      step.needs().stream().map(Consent.Need::kind).forEach(node.putArray("consent")::add);
      step.sql().forEach(node.putArray("sql")::add);
    }
    plan.refresh().keySet().stream()
        .map(ObjectName::toString)
        .forEach(document.putArray("refresh")::add);
    ArrayNode edits = document.putArray("changes");
    for (RuleChange change : changes) {
      edits
          .addObject()
          .put("object", change.object())
          .put("rule", change.rule())
          .put("from", change.from())
          .put("to", change.to())
          .put("violations", change.violations());
    }
    plan.notes().forEach(document.putArray("notes")::add);
    return document;
  }

  static String risks(Step step) {
    return step.risks().stream().map(Risk::id).collect(joining(", ", "[", "]"));
  }
}
