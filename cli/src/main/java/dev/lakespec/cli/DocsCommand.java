package dev.lakespec.cli;

import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.Deployment;
import dev.lakespec.compiler.OwnedText;
import dev.lakespec.compiler.threads.DeepStack;
import dev.lakespec.site.Site;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code lakespec docs}. */
@Command(
    name = "docs",
    description = "Write a site about the lake, which works from disk.",
    footer = {"  lakespec docs", "  lakespec docs -e prod --out public"})
final class DocsCommand extends ProjectCommand {
  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Default: site/ in the project folder.")
  @Nullable Path out;

  @Override
  boolean needsEngine() {
    return false;
  }

  @Override
  int execute() throws IOException {
    Path target = out == null ? folder.resolve("site") : out;
    Compilation project = requireValid(checkOne());
    Deployment deployment = deploymentOf(project);
    terminal()
        .out()
        .println(
            OwnedFiles.write(
                    target,
                    new OwnedText(
                        DeepStack.call(() -> Site.of(deployment, project.syntax())), Site.HEADER))
                + " Open "
                + target.resolve("index.html").normalize()
                + " in a browser.");
    return ExitStatus.DONE;
  }
}
