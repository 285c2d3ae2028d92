package dev.lakespec.cli;

import dev.lakespec.compiler.internal.diagnostic.Code;
import java.util.Arrays;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code lakespec explain}. */
@Command(name = "explain", description = "Say what a diagnostic's code means.")
final class ExplainCommand extends ProjectCommand {
  @Parameters(paramLabel = "CODE", description = "Such as LS0301.")
  String id = "";

  @Override
  int execute() {
    Code code =
        Arrays.stream(Code.values())
            .filter(each -> each.id().equalsIgnoreCase(id))
            .findFirst()
            .orElseThrow(() -> wrongUsage("there is no code `" + id + "`; codes look like LS0301"));
    terminal()
        .out()
        .println(
            org.apache.commons.text.WordUtils.wrap(
                code.id() + ": " + code.explanation(), 80, "\n", false));
    return ExitStatus.DONE;
  }
}
