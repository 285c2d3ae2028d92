package dev.lakespec.compiler.internal.plan;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.compiler.internal.text.Json;
import dev.lakespec.compiler.internal.text.Quote;
import dev.lakespec.compiler.internal.text.Style;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A plan for people, for SQL clients and for programs. */
public final class PlanPrinter {
  private PlanPrinter() {}

  public static String text(Plan plan, boolean colour) {
    if (plan.steps().isEmpty()) {
      return "No changes.\n";
    }
    Map<Step.Kind, Long> counts =
        plan.steps().stream()
            .collect(Collectors.groupingBy(Step::action, TreeMap::new, Collectors.counting()));
    return steps(plan, colour)
        + counts.entrySet().stream()
            .map(each -> each.getValue() + " to " + each.getKey().id())
            .collect(joining(", ", "\nPlan: ", ".\n"));
  }

  /** A line a step. */
  public static String steps(Plan plan, boolean colour) {
    StringBuilder text = new StringBuilder();
    int width =
        plan.steps().stream().mapToInt(step -> step.object().toString().length()).max().orElse(0);
    for (Step step : plan.steps()) {
      String sign =
          switch (step.action()) {
            case CREATE -> Style.GREEN.apply("+", colour);
            case ADOPT, ALTER -> Style.YELLOW.apply("~", colour);
            case DROP -> Style.RED.apply("-", colour);
          };
      String name = step.object().toString();
      text.append("  ")
          .append(sign)
          .append(' ')
          .append(Style.BOLD.apply(name, colour))
          .append(" ".repeat(width - name.length() + 2))
          .append(Display.printable(step.summary()))
          .append(
              step.risks().isEmpty()
                  ? ""
                  : "  " + Style.YELLOW.apply("[" + risks(step) + "]", colour))
          .append('\n');
    }
    return text.toString();
  }

  public static String sql(Plan plan) {
    String header = "-- lakespec: plan, format 1\n";
    if (plan.steps().isEmpty()) {
      return header + "-- No changes.\n";
    }
    return header
        + plan.steps().stream()
            .map(
                step ->
                    "\n"
                        + Quote.comment(
                            step.object()
                                + ": "
                                + step.summary()
                                + (step.risks().isEmpty() ? "" : " [" + risks(step) + "]"))
                        + "\n"
                        + Layout.script(step.sql()))
            .collect(joining());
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
              .put("summary", step.summary());
      ArrayNode risks = node.putArray("risks");
      step.risks().forEach(risk -> risks.add(risk.id()));
      step.sql().forEach(node.putArray("sql")::add);
    }
    document.putArray("refresh");
    return document;
  }

  private static String risks(Step step) {
    return step.risks().stream().map(Risk::id).collect(joining(", "));
  }
}
