package dev.lakespec.cli;

import static java.util.stream.Collectors.joining;

import dev.lakespec.cli.cache.ProjectCache;
import dev.lakespec.cli.cache.Summary;
import dev.lakespec.compiler.internal.project.Project;
import dev.lakespec.runtime.internal.engine.LakeFailure;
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
  int execute() throws IOException {
    ProjectCache cache = cache();
    Path target = out == null ? folder.resolve("generated") : out;
    Summary earlier = cache.summary().orElse(null);
    if (earlier != null
        && earlier.files() != null
        && GeneratedFolder.holds(target, earlier.files(), earlier.chosen(), environment == null)) {
      requireNoErrors(earlier.diagnostics());
      terminal().out().println(GeneratedFolder.upToDate(target, earlier.files().size()));
      return ExitStatus.DONE;
    }
    Project project = requireValid(checkAll(cache));
    GeneratedFolder generated = new GeneratedFolder(target, project, environment == null);
    cache.keep(Summary.of(project).with(generated.checksums()));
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
