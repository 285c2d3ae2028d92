package dev.lakespec.cli;

import dev.lakespec.lsp.LakeServer;
import java.nio.file.Files;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code lakespec lsp}. */
@Command(
    name = "lsp",
    description =
        "Serve an editor, with the Language Server Protocol on standard input and output.",
    footer = {"  lakespec lsp", "  lakespec lsp -p lake -e prod"})
final class LspCommand extends ProjectCommand {
  @Option(
      names = "--stdio",
      hidden = true,
      description = "Some editors add this. It is the only way to connect.")
  boolean stdio;

  @Override
  boolean needsEngine() {
    return false;
  }

  @Override
  int execute() {
    boolean hasFolder = spec.commandLine().getParseResult().hasMatchedOption("--project");
    if (hasFolder && !Files.isDirectory(folder)) {
      throw wrongUsage("there is no project folder " + folder);
    }
    return LakeServer.serve(
            terminal().in(),
            terminal().out(),
            new LakeServer.Options(hasFolder ? folder : null, environment, variables.values(this)))
        ? ExitStatus.DONE
        : ExitStatus.PROBLEM;
  }
}
