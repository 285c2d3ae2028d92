package dev.lakespec.compiler.internal.plan;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.compiler.internal.text.Json;
import dev.lakespec.compiler.internal.text.Style;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A plan for people and for programs. */
public final class PlanPrinter {
  private PlanPrinter() {}

  /** {@code flag} grants the consent that the plan needs. */
  public static String text(Plan plan, Optional<String> flag, boolean colour) {
    String total = "\nPlan: " + counts(plan) + ".\n";
    return (plan.steps().isEmpty() ? "No changes.\n" : steps(plan.steps(), colour) + total)
        + flag.map(words -> "Applying it needs " + Style.BOLD.apply(words, colour) + "\n")
            .orElse("")
        + refresh(plan);
  }

  /** Such as {@code 2 to create, 1 to alter}. */
  static String counts(Plan plan) {
    return plan.steps().stream()
        .collect(Collectors.groupingBy(Step::action, TreeMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .map(each -> each.getValue() + " to " + each.getKey().id())
        .collect(joining(", "));
  }

  /** A line a step, and its details below. */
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

  public static String refresh(Plan plan) {
    return plan.refresh().isEmpty()
        ? ""
        : plan.refresh().entrySet().stream()
            .map(each -> "  " + each.getKey() + ": " + Display.printable(each.getValue()) + "\n")
            .collect(
                joining(
                    "",
                    "\nThese must be loaded again from the start, with `--full-refresh`:\n",
                    ""));
  }

  public static ObjectNode json(Plan plan) {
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
    return document;
  }

  static String risks(Step step) {
    return step.risks().stream().map(Risk::id).collect(joining(", ", "[", "]"));
  }
}
