package dev.lakespec.cli;

import dev.lakespec.program.names.EntityName;
import dev.lakespec.runtime.Lake;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Parameters;

/** The selectors of a command. */
final class SelectorParameters {
  @Parameters(
      paramLabel = "SELECTOR",
      description = "raw.orders, raw.*, +x (and upstream) or x+ (and downstream). Default: all.")
  List<String> selectors = new ArrayList<>();

  Set<EntityName> selected(ProjectCommand command, Lake lake) {
    try {
      return lake.select(selectors.toArray(String[]::new));
    } catch (Lake.Failure unmatched) {
      throw command.wrongUsage(
          unmatched.problem().getMessage() + "; " + unmatched.problem().hint());
    }
  }
}
