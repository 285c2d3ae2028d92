package dev.lakespec.compiler.internal.importing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.cache.Memo;
import dev.lakespec.compiler.internal.project.ParsedFiles;
import dev.lakespec.compiler.internal.project.Project;
import dev.lakespec.compiler.internal.semantics.environment.Overrides;
import dev.lakespec.compiler.model.Layer;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.threads.Workers;
import dev.lakespec.program.names.EntityName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A project, and the specs that an import has added to it so far. */
public final class GrowingProject {
  private final Map<String, byte[]> existing;
  private final String folder;
  private final SortedMap<String, String> added = new TreeMap<>();
  private final ParsedFiles parsed = new ParsedFiles();
  private final Workers workers = new Workers(Workers.newPool(), () -> false);
  private Memo memo = Memo.empty();
  private @Nullable Project checked;

  /**
   * {@code folder} is the path from the project to the output folder: empty, or ending in a slash.
   */
  public GrowingProject(Map<String, byte[]> existing, String folder) {
    this.existing = existing;
    this.folder = folder;
  }

  /** The new files, by their paths from the output folder. */
  public SortedMap<String, String> added() {
    return added;
  }

  public void add(Map<String, String> files) {
    added.putAll(files);
    checked = null;
  }

  public Project checked() {
    if (checked == null) {
      checked = trial(Map.of(), Map.of());
    }
    return checked;
  }

  /** Checks the project as it would be with these files, and with these values for variables. */
  public Project trial(Map<String, String> files, Map<String, String> variables) {
    Map<String, byte[]> all = new HashMap<>(existing);
    Stream.of(added, files)
        .forEach(
            each -> each.forEach((path, text) -> all.put(folder + path, text.getBytes(UTF_8))));
    Project project =
        Project.check(
            all,
            UnaryOperator.identity(),
            new Project.Context(parsed, memo, workers, new Overrides(variables, null)));
    memo = memo.next(true);
    return project;
  }

  public List<Diagnostic> errorsIn(Project project, String path) {
    return project.diagnostics().stream()
        .filter(each -> each.isError() && each.span().file().path().equals(folder + path))
        .toList();
  }

  public Optional<Layer> layer(String name) {
    return checked().model().layers().stream()
        .filter(layer -> layer.name().equals(name))
        .findFirst();
  }

  public boolean has(EntityName name) {
    Model model = checked().model();
    return model.entities().containsKey(model.ownerOf(name))
        || model.externals().stream()
            .anyMatch(
                external -> external.name().keys().equals(List.of(name.layer(), name.name())));
  }
}
