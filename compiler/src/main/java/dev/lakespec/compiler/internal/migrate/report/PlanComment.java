package dev.lakespec.compiler.internal.migrate.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.program.load.LoadRules;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.plan.Consent;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.PlanPrinter;
import dev.lakespec.program.plan.PlanScript;
import dev.lakespec.program.plan.Risk;
import dev.lakespec.program.plan.RuleChange;
import dev.lakespec.program.plan.Step;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Markdown;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Writes a plan as a comment for a pull request. If the comment would be too long, the harmless
 * steps are left out first.
 */
public final class PlanComment {
  /**
   * The size limit, in bytes of UTF-8. GitHub accepts 65,536 characters, and a character takes at
   * least one byte.
   */
  private static final int MAX_BYTES = 65_000;

  private static final int MAX_BYTES_FOR_STEPS = 24_000;
  private static final int MAX_BYTES_FOR_RULES = 10_000;
  private static final int MAX_BYTES_FOR_A_LIST = 3_000;
  private static final int LONGEST_SUMMARY = 300;

  private final Plan plan;
  private final Placement placement;
  private final List<Step> byUrgency;
  private final StringBuilder text = new StringBuilder();

  private PlanComment(Plan plan, Placement placement) {
    this.plan = plan;
    this.placement = placement;
    this.byUrgency =
        plan.steps().stream()
            .sorted(
                comparing(
                    (Step step) -> step.risks().stream().findFirst().orElse(null),
                    Comparator.nullsLast(Comparator.<Risk>naturalOrder())))
            .toList();
  }

  public static String write(Plan plan, List<RuleChange> changes, Placement placement) {
    PlanComment comment = new PlanComment(plan, placement);
    comment.summary(changes);
    comment.risks();
    comment.steps();
    comment.ruleChanges(changes);
    comment.affected(changes);
    comment.sql();
    return comment.text.toString();
  }

  private void summary(List<RuleChange> changes) {
    String environment = placement.environment().name();
    text.append(
            "<!-- lakespec plan "
                + Display.shortened(environment, 100)
                + " -->\n### Lakespec plan for "
                + Markdown.code(Display.shortened(environment, 100))
                + "\n\n")
        .append(
            plan.steps().isEmpty()
                ? (changes.isEmpty() ? "No changes." : "No table or view changes.")
                : "**" + PlanPrinter.counts(plan) + ".**")
        .append("\n");
  }

  private void risks() {
    for (Risk risk : Risk.values()) {
      List<String> objects =
          plan.steps().stream()
              .filter(step -> step.risks().contains(risk))
              .map(step -> step.object().toString())
              .distinct()
              .toList();
      if (!objects.isEmpty()) {
        String meaning =
            switch (risk) {
              case DATA_LOSS -> "stored values are lost in ";
              case DATA_DEPENDENT -> "existing rows may not fit in ";
              case DOWNTIME -> "for a while, rows are missing in ";
              case BREAKS_READERS -> "a name, type, path or protocol changes in ";
            };
        text.append(
            "\n> [!"
                + (risk == Risk.DATA_LOSS ? "CAUTION" : "WARNING")
                + "]\n> **"
                + risk.id()
                + "**: "
                + meaning
                + names(objects)
                + ".\n");
      }
    }
    if (!plan.refresh().isEmpty()) {
      text.append(
          "\n> [!CAUTION]\n> **Full refresh**: these must be loaded again from the start.\n");
      List<String> lines =
          plan.refresh().entrySet().stream()
              .map(
                  each ->
                      "> - "
                          + Markdown.code(each.getKey().toString())
                          + ": "
                          + Markdown.code(Display.shortened(each.getValue(), LONGEST_SUMMARY))
                          + "\n")
              .toList();
      List<String> shown = within(MAX_BYTES_FOR_A_LIST, lines, line -> line);
      text.append(String.join("", shown))
          .append(
              shown.size() < lines.size()
                  ? "> - and " + more(lines.size() - shown.size()) + "\n"
                  : "");
    }
    within(MAX_BYTES_FOR_A_LIST, plan.notes(), note -> note)
        .forEach(note -> text.append("\n> [!WARNING]\n> " + Markdown.code(note) + "\n"));
    new Consent(List.of(), placement)
        .lacking(plan.needs())
        .map(
            flag ->
                bytes(flag) <= MAX_BYTES_FOR_A_LIST
                    ? flag
                    : plan.needs().stream()
                        .map(Consent.Need::kind)
                        .distinct()
                        .collect(joining(",", "--allow ", "")))
        .ifPresent(flag -> text.append("\nApplying it needs " + Markdown.code(flag) + ".\n"));
  }

  private void steps() {
    if (plan.steps().isEmpty()) {
      return;
    }
    List<Step> shown = inOrder(within(MAX_BYTES_FOR_STEPS, byUrgency, PlanComment::row));
    text.append("\n| Action | Object | Change | Risks |\n| --- | --- | --- | --- |\n");
    shown.forEach(step -> text.append(row(step)));
    if (shown.size() < plan.steps().size()) {
      text.append(
          "\nAnd "
              + more(plan.steps().size() - shown.size())
              + "; `lakespec plan` shows every step.\n");
    }
  }

  private static String row(RuleChange change) {
    List<String> sides =
        change.sides().stream()
            .map(side -> Markdown.cell(Display.shortened(side, LONGEST_SUMMARY)))
            .toList();
    return "| "
        + Markdown.cell(change.object())
        + " | "
        + Markdown.cell(change.rule())
        + " | "
        + sides.get(0)
        + " | "
        + sides.get(1)
        + change
            .finding()
            .map(found -> "<br>" + Markdown.cell(Display.shortened(found, LONGEST_SUMMARY)))
            .orElse("")
        + " |\n";
  }

  private static String row(Step step) {
    List<String> lines = Lists.concat(List.of(step.summary()), step.details());
    return "| "
        + step.action().id()
        + " | "
        + Markdown.cell(step.object().toString())
        + " | "
        + lines.stream()
            .limit(10)
            .map(line -> Markdown.cell(Display.shortened(line, LONGEST_SUMMARY)))
            .collect(joining("<br>"))
        + (lines.size() > 10 ? "<br>and " + more(lines.size() - 10) : "")
        + " | "
        + step.risks().stream().map(risk -> "**" + risk.id() + "**").collect(joining(", "))
        + " |\n";
  }

  private void ruleChanges(List<RuleChange> changes) {
    if (changes.isEmpty()) {
      return;
    }
    List<String> rows =
        within(MAX_BYTES_FOR_RULES, changes.stream().map(PlanComment::row).toList(), row -> row);
    text.append(
            "\nThese edits change what the next run loads:\n\n| Object | Rule | From | To |\n| --- | --- | --- | --- |\n")
        .append(String.join("", rows));
    if (rows.size() < changes.size()) {
      text.append(
          "\nAnd " + more(changes.size() - rows.size()) + "; `lakespec plan` shows every edit.\n");
    }
  }

  private static Set<EntityName> entitiesOf(Stream<RuleChange> changes) {
    return changes
        .map(RuleChange::object)
        .filter(object -> !object.equals(LoadRules.ASSERTIONS))
        .map(EntityName::parse)
        .collect(toCollection(HashSet::new));
  }

  private void affected(List<RuleChange> changes) {
    Set<EntityName> edited =
        entitiesOf(changes.stream().filter(change -> change.rule().startsWith(LoadRules.QUERY)));
    Set<EntityName> changed = entitiesOf(changes.stream());
    plan.steps().stream()
        .filter(step -> step.object().parts().size() > placement.schemaOf("any").parts().size())
        .forEach(step -> changed.add(placement.ownerOf(step.object())));
    Set<EntityName> downstream = placement.dependencies().withDownstream(changed);
    downstream.removeAll(changed);
    if (!edited.isEmpty()) {
      text.append(
          "\n**Edited queries:** "
              + names(edited.stream().sorted().map(EntityName::toString).toList())
              + "\n");
    }
    if (!downstream.isEmpty()) {
      text.append(
          "\n**Affected downstream:** "
              + names(downstream.stream().sorted().map(EntityName::toString).toList())
              + "\n");
    }
  }

  private void sql() {
    List<Step> all = byUrgency.stream().filter(step -> !step.operations().isEmpty()).toList();
    if (all.isEmpty()) {
      return;
    }
    // Each step is measured in a code fence of its own, which leaves room for the single fence
    // around all steps.
    List<Step> shown =
        inOrder(
            within(
                MAX_BYTES - bytes(text.toString()) - 300,
                all,
                step -> Markdown.block("sql", PlanScript.section(step))));
    text.append(
            "\n<details><summary>SQL"
                + (shown.size() < all.size()
                    ? String.format(
                        Locale.ROOT,
                        " of %,d of %s",
                        shown.size(),
                        Display.count(all.size(), "step"))
                    : "")
                + "</summary>\n\n")
        .append(
            shown.isEmpty()
                ? ""
                : Markdown.block(
                    "sql", shown.stream().map(PlanScript::section).collect(joining("\n"))))
        .append(
            shown.size() < all.size()
                ? "\n`lakespec plan --format sql` writes the whole script.\n"
                : "")
        .append("\n</details>\n");
  }

  private List<Step> inOrder(List<Step> some) {
    Set<Step> chosen = new HashSet<>(some);
    return plan.steps().stream().filter(chosen::contains).toList();
  }

  private static String names(List<String> names) {
    List<String> shown =
        within(
            MAX_BYTES_FOR_A_LIST, names.stream().map(Markdown::code).toList(), name -> name + ", ");
    return String.join(", ", shown)
        + (shown.size() < names.size() ? " and " + more(names.size() - shown.size()) : "");
  }

  /** The items that fit into {@code room} bytes when printed. Earlier items take priority. */
  private static <T> List<T> within(int room, List<T> items, Function<T, String> printed) {
    List<T> fitting = new ArrayList<>();
    int left = room;
    for (T item : items) {
      int size = bytes(printed.apply(item));
      if (size <= left) {
        left -= size;
        fitting.add(item);
      }
    }
    return fitting;
  }

  private static String more(int count) {
    return String.format(Locale.ROOT, "%,d more", count);
  }

  private static int bytes(String text) {
    return text.getBytes(UTF_8).length;
  }
}
