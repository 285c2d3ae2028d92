package dev.lakespec.cli.terminal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.cli.terminal.TextTable.Cell;
import dev.lakespec.compiler.internal.syntax.Action;
import dev.lakespec.compiler.internal.text.Display;
import dev.lakespec.compiler.internal.text.Json;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Style;
import dev.lakespec.runtime.internal.run.Outcome;
import java.util.ArrayList;
import java.util.List;

/** What a run or an audit did, for people and as JSON. */
public final class OutcomeReport {
  private OutcomeReport() {}

  public static ObjectNode json(List<Outcome> outcomes) {
    ObjectNode document = Json.object();
    ArrayNode entities = document.putArray("entities");
    for (Outcome outcome : outcomes) {
      ObjectNode entity =
          entities
              .addObject()
              .put("name", outcome.flow().entity().toString())
              .put("status", outcome.status().id())
              .put("rows", outcome.rows())
              .put("quarantined", outcome.quarantined())
              .put("dropped", outcome.dropped());
      ArrayNode expectations = entity.putArray("expectations");
      outcome
          .expectations()
          .forEach(
              count ->
                  expectations
                      .addObject()
                      .put("name", count.expectation().name())
                      .put("passed", count.passed())
                      .put("failed", count.failed())
                      .put("null", count.nulls()));
      outcome.notes().forEach(entity.putArray("notes")::add);
      if (outcome.failure() != null) {
        entity.put("error", outcome.failure().getMessage());
      }
    }
    return document;
  }

  public static String text(List<Outcome> outcomes, boolean colour) {
    List<String> sections = new ArrayList<>(List.of(entities(outcomes).render(colour)));
    if (outcomes.stream().anyMatch(OutcomeReport::sawRows)) {
      sections.add(expectations(outcomes).render(colour));
    }
    for (Outcome outcome : outcomes) {
      if (!outcome.sample().isEmpty()) {
        int shown = outcome.sample().values().size();
        sections.add(
            "Quarantined in "
                + outcome.flow().errorTable()
                + (shown < outcome.quarantined()
                    ? " (" + shown + " of " + Display.count(outcome.quarantined(), "row") + ")"
                    : "")
                + ":\n"
                + TextTable.ofSample(outcome.sample()).render(colour).indent(2));
      }
    }
    return String.join("\n", sections);
  }

  private static boolean sawRows(Outcome outcome) {
    return outcome.expectations().stream()
        .anyMatch(count -> count.passed() + count.violations() > 0);
  }

  private static TextTable entities(List<Outcome> outcomes) {
    boolean setsAside =
        outcomes.stream().anyMatch(outcome -> outcome.quarantined() + outcome.dropped() > 0);
    List<String> headings =
        List.of("Entity", "Status", "Rows", "Quarantined", "Dropped").subList(0, setsAside ? 5 : 3);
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
                  Cell.of(outcome.flow().entity().toString()),
                  Cell.of(outcome.status().id()).in(style),
                  Cell.of(outcome.rows()),
                  notable(outcome.quarantined()),
                  notable(outcome.dropped()))
              .subList(0, headings.size()));
    }
    return table;
  }

  private static TextTable expectations(List<Outcome> outcomes) {
    TextTable table =
        new TextTable(List.of("Entity", "Expectation", "On violation", "Passed", "Failed", "NULL"));
    for (Outcome outcome : outcomes.stream().filter(OutcomeReport::sawRows).toList()) {
      for (Outcome.Count count : outcome.expectations()) {
        Action action = requireNonNull(count.expectation().action());
        table.add(
            List.of(
                Cell.of(outcome.flow().entity().toString()),
                Cell.of(count.expectation().name()),
                Cell.of(action == Action.WARN ? "keep" : Name.key(action.name())),
                Cell.of(count.passed()),
                notable(count.failed()),
                notable(count.nulls())));
      }
    }
    return table;
  }

  private static Cell notable(long count) {
    return Cell.of(count).in(count > 0 ? Style.YELLOW : Style.DIM);
  }
}
