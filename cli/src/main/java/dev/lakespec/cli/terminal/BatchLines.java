package dev.lakespec.cli.terminal;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Style;
import dev.lakespec.runtime.report.Outcome;
import dev.lakespec.runtime.report.OutcomeJson;
import dev.lakespec.runtime.report.Results;
import dev.lakespec.runtime.report.RunListener;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/**
 * Prints what a continuous run does: a line for each batch on standard output, and all else on
 * standard error.
 */
public record BatchLines(Terminal terminal, boolean asJson) implements RunListener {
  @Override
  public void wrote(Outcome batch) {
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    terminal
        .out()
        .println(
            asJson
                ? Json.line(OutcomeJson.ofBatch(batch, now))
                : Style.DIM.apply(now.toString(), terminal.colourOut())
                    + "  "
                    + batch.entity()
                    + "  "
                    + described(batch));
    terminal.out().flush();
  }

  private String described(Outcome batch) {
    if (batch.flow().copy() != null) {
      return Display.printable(String.join("; ", batch.notes()));
    }
    List<String> findings = new ArrayList<>();
    if (batch.quarantined() > 0) {
      findings.add(batch.quarantined() + " quarantined");
    }
    if (batch.dropped() > 0) {
      findings.add(batch.dropped() + " dropped");
    }
    batch.expectations().stream()
        .filter(count -> count.violations() > 0)
        .forEach(
            count ->
                findings.add(count.expectation().name() + " violated by " + count.violations()));
    return Display.count(batch.rows(), "row")
        + (batch.flow().sink() == null ? "" : " sent")
        + findings.stream()
            .map(
                finding ->
                    ", " + Style.YELLOW.apply(Display.printable(finding), terminal.colourOut()))
            .collect(joining());
  }

  @Override
  public void note(String text) {
    terminal.err().println("note: " + Display.printable(text));
  }

  @Override
  public void problem(Results.Problem problem) {
    if (problem.fatal()) {
      terminal.error(problem.failure());
    } else {
      terminal.warning(problem.failure());
    }
  }
}
