package dev.lakespec.cli.report;

import dev.lakespec.program.source.SourceFile;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Gives the paths of spec files relative to the root of their git repository, as GitHub and other
 * code hosts expect. Outside a repository, paths are relative to the project folder.
 */
public final class RepositoryPaths {
  private final String prefix;

  public RepositoryPaths(Path projectFolder) {
    Path project = projectFolder.toAbsolutePath().normalize();
    Path root =
        Stream.iterate(project, Objects::nonNull, Path::getParent)
            .filter(folder -> Files.exists(folder.resolve(".git")))
            .findFirst()
            .orElse(project);
    this.prefix =
        root.equals(project)
            ? ""
            : root.relativize(project).toString().replace(File.separatorChar, '/') + "/";
  }

  String of(SourceFile file) {
    return prefix + file.path();
  }
}
