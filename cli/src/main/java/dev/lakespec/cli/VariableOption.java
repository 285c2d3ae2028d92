package dev.lakespec.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakespec.compiler.Workspace;
import dev.lakespec.compiler.model.PathVariables;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The {@code --var} option. */
final class VariableOption {
  @Option(
      names = "--var",
      paramLabel = "NAME=VALUE",
      description = "Override an environment's `var.NAME`. May be repeated.")
  List<String> given = new ArrayList<>();

  /** The values, by their names in lower case. */
  Map<String, String> values(ProjectCommand command) {
    Map<String, String> values = new TreeMap<>();
    for (String each : given) {
      String[] parts = each.split("=", 2);
      String name = Name.key(parts[0]);
      if (parts.length < 2 || !Quote.isPlain(name) || PathVariables.NAMES.contains(name)) {
        throw command.wrongUsage(
            "write `--var name=value`, with the name that follows `var.` in an environment");
      }
      values.put(name, parts[1]);
    }
    return values;
  }

  /** Fails for a variable that no spec declares or uses, which is probably misspelt. */
  void requireMentioned(Workspace workspace, ProjectCommand command) throws IOException {
    for (String name : values(command).keySet()) {
      Pattern mention = Pattern.compile("(?i)\\{" + name + "}|\\bvar\\W+" + name + "\\b");
      if (workspace.specs().values().stream()
          .noneMatch(spec -> mention.matcher(new String(spec, UTF_8)).find())) {
        throw command.wrongUsage("no spec declares or uses the variable `" + name + "`");
      }
    }
  }
}
