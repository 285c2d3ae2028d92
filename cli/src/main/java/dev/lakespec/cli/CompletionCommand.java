package dev.lakespec.cli;

import picocli.CommandLine.Command;

/** {@code lakespec completion}. */
@Command(
    name = "completion",
    description = "Print the completion script for Bash and Zsh.",
    footer = {"  source <(lakespec completion)"})
final class CompletionCommand extends ProjectCommand {
  @Override
  boolean needsEngine() {
    return false;
  }

  @Override
  int execute() {
    terminal().out().print(picocli.AutoComplete.bash("lakespec", main().commandLine("")));
    return ExitStatus.DONE;
  }
}
