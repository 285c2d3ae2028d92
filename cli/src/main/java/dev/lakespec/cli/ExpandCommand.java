package dev.lakespec.cli;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.SpecExpander;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Suggestions;
import java.io.IOException;
import java.util.List;
import java.util.SortedMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code lakespec expand}. */
@Command(
    name = "expand",
    description = "Print the specs with each template written out.",
    footer = {"  lakespec expand", "  lakespec expand erp.lake"})
final class ExpandCommand extends ProjectCommand {
  @Parameters(
      paramLabel = "FILE",
      description = "The specs to print, by their paths from the project folder. Default: all.")
  List<String> files = List.of();

  @Override
  boolean needsEngine() {
    return false;
  }

  @Override
  int execute() throws IOException {
    SortedMap<String, byte[]> specs = workspace().specs();
    for (String file : files) {
      if (!specs.containsKey(file)) {
        throw wrongUsage(
            "there is no spec `"
                + file
                + "`"
                + Suggestions.nearest(file, specs.keySet())
                    .map(near -> "; did you mean `" + near + "`?")
                    .orElse(""));
      }
    }
    Report report = new Report();
    SortedMap<String, String> expanded = SpecExpander.expand(specs, report);
    expanded
        .entrySet()
        .removeIf(
            each ->
                each.getValue().isBlank() || !(files.isEmpty() || files.contains(each.getKey())));
    terminal()
        .out()
        .print(
            expanded.entrySet().stream()
                .map(
                    each ->
                        (specs.size() > 1 ? Quote.comment(each.getKey()) + "\n\n" : "")
                            + each.getValue())
                .collect(joining("\n")));
    requireNoErrors(report.sorted());
    return ExitStatus.DONE;
  }
}
