package dev.lakespec.lsp.assist;

import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The project as git's {@code HEAD} has it. It is checked again only after {@code HEAD} has moved.
 */
public final class Committed {
  private final Path folder;
  private final Map<String, String> variables;
  private String commit = "";
  private @Nullable Compilation project;

  public Committed(Path folder, Map<String, String> variables) {
    this.folder = folder;
    this.variables = variables;
  }

  /** Empty if the folder is in no repository, or nothing is committed yet. */
  public synchronized Optional<Compilation> project() throws IOException {
    String now = Workspace.commitOf(folder).orElse("");
    if (!now.equals(commit)) {
      project =
          now.isEmpty()
              ? null
              : Workspace.atRevision(folder, now).override(variables, null).compile();
      commit = now;
    }
    return Optional.ofNullable(project);
  }
}
