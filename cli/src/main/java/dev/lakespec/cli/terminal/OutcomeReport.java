package dev.lakespec.cli.terminal;

import dev.lakespec.cli.terminal.TextTable.Cell;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Style;
import dev.lakespec.runtime.report.Outcome;
import dev.lakespec.runtime.report.Results;
import dev.lakespec.runtime.report.Verdict;
import java.util.ArrayList;
import java.util.List;

/** The text report of a run or an audit. */
public final class OutcomeReport {
  private OutcomeReport() {}

  public static String text(Results results, boolean colour) {
    List<Outcome> outcomes = results.entities();
    List<String> sections =
        new ArrayList<>(
            outcomes.isEmpty() ? List.of() : List.of(entities(outcomes).render(colour)));
    if (outcomes.stream().anyMatch(outcome -> !outcome.repairs().isEmpty())) {
      TextTable repairs = new TextTable(List.of("Entity", "Repair", "Changed"));
      outcomes.forEach(
          outcome ->
              outcome
                  .repairs()
                  .forEach(
                      (name, rows) ->
                          repairs.add(
                              List.of(
                                  Cell.of(outcome.entity().toString()),
                                  Cell.of(name),
                                  Cell.of(rows)))));
      sections.add(repairs.render(colour));
    }
    if (outcomes.stream().anyMatch(OutcomeReport::hasCountsToShow)) {
      sections.add(expectations(outcomes).render(colour));
    }
    if (!results.assertions().isEmpty()
        || outcomes.stream().anyMatch(outcome -> !outcome.keys().isEmpty())) {
      sections.add(verdicts(results).render(colour));
    }
    for (Outcome outcome : outcomes) {
      if (!outcome.sample().isEmpty()) {
        int shown = outcome.sample().values().size();
        sections.add(
            "Quarantined in "
                + outcome.flow().companions().get(Companion.ERROR)
                + (shown < outcome.quarantined()
                    ? " (" + shown + " of " + Display.count(outcome.quarantined(), "row") + ")"
                    : "")
                + ":\n"
                + TextTable.ofSample(outcome.sample()).render(colour).indent(2));
      }
    }
    return String.join("\n", sections);
  }

  private static boolean hasCountsToShow(Outcome outcome) {
    return outcome.expectations().stream()
        .anyMatch(
            count ->
                count.violations() > 0 || (count.passed() > 0 && !count.expectation().implied()));
  }

  private static TextTable entities(List<Outcome> outcomes) {
    boolean anyRejected =
        outcomes.stream().anyMatch(outcome -> outcome.quarantined() + outcome.dropped() > 0);
    List<String> headings =
        List.of("Entity", "Status", "Rows", "Quarantined", "Dropped")
            .subList(0, anyRejected ? 5 : 3);
    TextTable table = new TextTable(headings);
    for (Outcome outcome : outcomes) {
      Style style =
          switch (outcome.status()) {
            case OK -> Style.GREEN;
            case FAILED -> Style.RED;
            case SKIPPED -> Style.DIM;
          };
      table.add(
          List.of(
                  Cell.of(outcome.entity().toString()),
                  Cell.of(outcome.status().id()).in(style),
                  Cell.of(outcome.rows()),
                  Cell.ofFindings(outcome.quarantined()),
                  Cell.ofFindings(outcome.dropped()))
              .subList(0, headings.size()));
    }
    return table;
  }

  private static TextTable expectations(List<Outcome> outcomes) {
    TextTable table =
        new TextTable(List.of("Entity", "Expectation", "On violation", "Passed", "Failed", "NULL"));
    for (Outcome outcome : outcomes.stream().filter(OutcomeReport::hasCountsToShow).toList()) {
      for (Outcome.Count count : outcome.expectations()) {
        if (count.expectation().implied() && count.violations() == 0) {
          continue; // A wide table has hundreds of implied expectations.
        }
        Action action = count.expectation().action();
        table.add(
            List.of(
                Cell.of(outcome.entity().toString()),
                Cell.of(count.expectation().name()),
                Cell.of(action == Action.WARN ? "keep" : Name.key(action.name())),
                Cell.of(count.passed()),
                Cell.ofFindings(count.failed()),
                Cell.ofFindings(count.nulls())));
      }
    }
    return table;
  }

  private static TextTable verdicts(Results results) {
    TextTable table = new TextTable(List.of("Check", "Kind", "Status"));
    results
        .entities()
        .forEach(
            outcome ->
                outcome.keys().forEach(key -> table.add(row(key, "key of " + outcome.entity()))));
    results.assertions().forEach(assertion -> table.add(row(assertion, "assertion")));
    return table;
  }

  private static List<Cell> row(Verdict verdict, String kind) {
    Style style =
        switch (verdict.state()) {
          case OK -> Style.GREEN;
          case VIOLATED, FAILED -> verdict.fatal() ? Style.RED : Style.YELLOW;
          case SKIPPED -> Style.DIM;
        };
    return List.of(Cell.of(verdict.name()), Cell.of(kind), Cell.of(verdict.state().id()).in(style));
  }
}
