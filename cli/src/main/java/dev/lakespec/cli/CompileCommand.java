package dev.lakespec.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.GeneratedFolder;
import dev.lakespec.compiler.Workspace;
import dev.lakespec.program.result.LakeFailure;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code lakespec compile}. */
@Command(
    name = "compile",
    description = "Check the spec, and write generated/<env>/.",
    footer = {"  lakespec compile", "  lakespec compile --check     in CI"})
final class CompileCommand extends ProjectCommand {
  @Option(names = "--out", paramLabel = "DIR", description = "Write here in place of generated/.")
  @Nullable Path out;

  @Option(names = "--check", description = "Write nothing, and fail if a file is stale.")
  boolean onlyCompare;

  @Override
  boolean needsEngine() {
    return false;
  }

  @Override
  int execute() throws IOException {
    Workspace.Generation generation =
        workspace().generate(out == null ? folder.resolve("generated") : out, environment);
    requireKnownEnvironment(generation.result());
    requireNoErrors(generation.result().diagnostics());
    GeneratedFolder generated = requireNonNull(generation.folder());
    if (onlyCompare && !generated.differences().isEmpty()) {
      throw new LakeFailure(
          generated.differences().stream()
              .collect(joining("\n  ", "the generated files are stale:\n  ", "")),
          "run `lakespec compile`, and commit the result");
    }
    terminal().out().println(generated.write());
    return ExitStatus.DONE;
  }
}
