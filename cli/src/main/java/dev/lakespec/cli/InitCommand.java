package dev.lakespec.cli;

import dev.lakespec.compiler.Workspace;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Resources;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code lakespec init}. */
@Command(
    name = "init",
    description = "Write a small project that runs, with a GitHub Actions workflow.",
    footer = {"  lakespec init my-lake && cd my-lake && lakespec up"})
final class InitCommand extends ProjectCommand {
  /**
   * The resource that each file is made from, by the file's path. The names differ because Maven
   * leaves some hidden files, such as {@code .gitignore}, out of a jar.
   */
  private static final Map<String, String> FILES =
      new TreeMap<>(
          Map.of(
              "lake.lake", "lake.lake",
              "orders.lake", "orders.lake",
              "data/orders/2025-03-03.csv", "orders.csv",
              ".gitignore", "gitignore",
              ".github/workflows/lakespec.yml", "workflow.yml"));

  @Parameters(paramLabel = "DIR", arity = "0..1", description = "Default: the project folder.")
  @Nullable Path given;

  @Option(
      names = "--package-url",
      paramLabel = "URL",
      description = "Where the workflow fetches lakespec-<version>.tar.gz.")
  @Nullable URI packageUrl;

  @Override
  boolean needsEngine() {
    return false;
  }

  @Override
  int execute() throws IOException {
    Path target = given == null ? folder : folder.resolve(given).normalize();
    Optional<String> taken =
        Stream.concat(
                Files.isDirectory(target)
                    ? Workspace.of(target).specs().keySet().stream()
                    : Stream.empty(),
                FILES.keySet().stream()
                    .filter(file -> !file.startsWith(".") && exists(target.resolve(file))))
            .findFirst();
    if (taken.isPresent()) {
      throw new LakeFailure(
          target.resolve(taken.get()).normalize() + " exists, and nothing was written",
          "name a new folder, as in `lakespec init my-lake`");
    }
    for (Map.Entry<String, String> file : FILES.entrySet()) {
      Path path = target.resolve(file.getKey());
      if (exists(path)) {
        terminal().out().println("kept  " + path.normalize());
      } else {
        Files.createDirectories(path.getParent());
        Files.writeString(
            path,
            Resources.text(InitCommand.class, "init/" + file.getValue())
                .orElseThrow()
                .replace(
                    "LAKESPEC_URL: \"\"",
                    "LAKESPEC_URL: " + Json.string(Objects.toString(packageUrl, ""))),
            StandardOpenOption.CREATE_NEW);
        terminal().out().println("wrote " + path.normalize());
      }
    }
    terminal()
        .out()
        .println(
            "\nNext, "
                + (target.equals(Path.of(".")) ? "" : "in that folder, ")
                + "run `lakespec up`, and commit the project with its generated/."
                + (packageUrl != null
                    ? ""
                    : "\nSet LAKESPEC_URL, at the top of the workflow, to the URL of Lakespec's package."));
    return ExitStatus.DONE;
  }

  private static boolean exists(Path path) {
    return Files.exists(path, java.nio.file.LinkOption.NOFOLLOW_LINKS);
  }
}
