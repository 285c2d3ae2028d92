package dev.lakespec.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code --allow} option. No step that needs consent can be planned yet. */
final class Consent {
  @Option(names = "--allow", hidden = true)
  List<String> kinds = new ArrayList<>();

  void requireNone(ProjectCommand command) {
    if (!kinds.isEmpty()) {
      throw command.wrongUsage(
          "`--allow` is not supported yet: no step that needs consent can be planned");
    }
  }
}
