package dev.lakespec.compiler.internal.importing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.importing.scripts.TableDraft;
import dev.lakespec.compiler.internal.project.Project;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.program.names.EntityName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The specs that bring existing tables into a project. They are checked together with the project,
 * and whatever fails the check is left out and reported in a note.
 *
 * @param files the text of each new file, by its path relative to the output folder
 * @param errors the errors that the new specs would cause in the project's own files
 * @param refusedAny whether a whole table is left out because no spec of it passes the check
 */
public record SpecImport(
    SortedMap<String, String> files, List<Diagnostic> errors, boolean refusedAny) {
  /**
   * Writes the specs of these tables, and tells {@code notes} what the specs leave out.
   *
   * @param project the content of the project's specs, by their paths
   * @param folder the path from the project to the output folder: empty, or ending in a slash
   */
  public static SpecImport of(
      List<TableDraft> drafts, Map<String, byte[]> project, String folder, Consumer<String> notes) {
    Project before = Project.check(project, UnaryOperator.identity(), Project.Context.fresh());
    drafts.forEach(Adjustments::apply);
    Map<EntityName, TableDraft> tables = new TreeMap<>(EntityNames.assign(drafts, before.model()));
    for (EntityName name : List.copyOf(tables.keySet())) {
      if (isDeclared(name, before.model())) {
        tables.remove(name);
        notes.accept(name + " is left out: the project has it already");
      }
    }
    int wanted = tables.size();
    while (true) {
      SortedMap<String, String> files = new TreeMap<>();
      Map<EntityName, SpecWriter.Spec> specs = new TreeMap<>();
      tables.forEach((name, table) -> specs.put(name, SpecWriter.entity(name, table)));
      specs.forEach(
          (name, spec) -> {
            if (before.model().layers().stream()
                .noneMatch(old -> old.name().equals(name.layer()))) {
              files.put(SpecText.pathOfLayer(name.layer()), SpecWriter.layer(name.layer()));
            }
            files.put(SpecText.pathOf(name), spec.text());
          });
      Map<String, byte[]> all = new HashMap<>(project);
      files.forEach((path, text) -> all.put(folder + path, text.getBytes(UTF_8)));
      List<Diagnostic> errors =
          Project.check(all, UnaryOperator.identity(), Project.Context.fresh())
              .diagnostics()
              .stream()
              .filter(Diagnostic::isError)
              .toList();
      Map<String, List<Diagnostic>> byFile =
          errors.stream().collect(Collectors.groupingBy(error -> error.span().file().path()));
      boolean removedAny = false;
      for (Map.Entry<EntityName, SpecWriter.Spec> spec : specs.entrySet()) {
        List<Diagnostic> own = byFile.get(folder + SpecText.pathOf(spec.getKey()));
        if (own != null) {
          removedAny = true;
          removeFaultyParts(spec.getKey(), spec.getValue(), own, tables, notes);
        }
      }
      if (!removedAny) {
        tables.forEach(
            (name, table) -> table.notices().forEach(each -> notes.accept(name + ": " + each)));
        return new SpecImport(
            files, before.hasErrors() ? List.of() : errors, tables.size() < wanted);
      }
    }
  }

  private static boolean isDeclared(EntityName name, Model model) {
    return model.entities().containsKey(model.ownerOf(name))
        || model.externals().stream()
            .anyMatch(
                external -> external.name().keys().equals(List.of(name.layer(), name.name())));
  }

  /**
   * Removes each part that has an error. Removes the whole table if an error is outside the
   * optional parts, or if no column is left.
   */
  private static void removeFaultyParts(
      EntityName name,
      SpecWriter.Spec spec,
      List<Diagnostic> errors,
      Map<EntityName, TableDraft> tables,
      Consumer<String> notes) {
    TableDraft table = requireNonNull(tables.get(name));
    Set<SpecWriter.Part> removed = new HashSet<>();
    for (Diagnostic error : errors) {
      Optional<SpecWriter.Part> part = spec.partAt(error.span().start());
      if (part.isPresent() && removed.add(part.get())) {
        part.get().remove().run();
        table.leaveOut(part.get().what() + ": " + error.message());
      }
      if (part.isEmpty() || table.columns.isEmpty()) {
        tables.remove(name);
        notes.accept(name + " is left out: its spec would not pass the check: " + error.message());
        return;
      }
    }
  }
}
