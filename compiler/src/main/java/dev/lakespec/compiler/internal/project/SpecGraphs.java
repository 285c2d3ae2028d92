package dev.lakespec.compiler.internal.project;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.lakespec.compiler.internal.cache.SpecGraph;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Key;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.syntax.Item;
import dev.lakespec.compiler.syntax.ParsedFile;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.compiler.syntax.Syntax;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Works out the {@link SpecGraph} of a project without errors. */
public final class SpecGraphs {
  private static final Pattern WORD = Pattern.compile("\\w+");

  private SpecGraphs() {}

  /** {@code inputs} are the paths of its specs and schemas. */
  public static SpecGraph of(Syntax syntax, Model model, Set<String> inputs) {
    Map<String, List<Entity>> entities =
        model.entities().values().stream().collect(groupingBy(entity -> pathOf(entity)));
    Map<String, List<String>> byName = new HashMap<>();
    entities.forEach(
        (path, own) ->
            own.forEach(
                entity ->
                    byName
                        .computeIfAbsent(entity.name().name(), any -> new ArrayList<>())
                        .add(path)));
    for (Statement statement : syntax.statements()) {
      Name name =
          statement instanceof Statement.PrivateView view
              ? view.name().last()
              : statement instanceof Statement.Macro macro ? macro.name() : null;
      if (name != null && inputs.contains(pathOf(name.span()))) {
        byName.computeIfAbsent(name.key(), any -> new ArrayList<>()).add(pathOf(name.span()));
      }
    }
    Map<String, SpecGraph.File> files = new HashMap<>();
    inputs.forEach(path -> files.put(path, new SpecGraph.File(true, false, List.of(), List.of())));
    for (ParsedFile file : syntax.files()) {
      List<Entity> own = entities.getOrDefault(file.file().path(), List.of());
      Set<String> needs = new TreeSet<>();
      for (Entity entity : own) {
        List<EntityName> others = new ArrayList<>(entity.inputs());
        for (Key key : entity.keys()) {
          if (key.target() instanceof Relation.Own target) {
            others.add(target.entity());
          }
        }
        others.forEach(other -> needs.add(pathOf(requireNonNull(model.entities().get(other)))));
      }
      // The model does not say all that other statements refer to, so any word may be a name.
      if (!file.statements().stream().allMatch(SpecGraphs::refersOnlyByReadsAndKeys)) {
        namesIn(file.file().text())
            .forEach(name -> needs.addAll(byName.getOrDefault(name, List.of())));
      }
      files.put(
          file.file().path(),
          new SpecGraph.File(
              !file.statements().stream().allMatch(SpecGraphs::isLocal),
              own.stream().anyMatch(entity -> !entity.lineage().labels().subjects().isEmpty()),
              own.stream().map(entity -> entity.name().name()).toList(),
              List.copyOf(needs)));
    }
    return new SpecGraph(files);
  }

  /** The spec that declares an entity, or has the {@code USE} that does. */
  public static String pathOf(Entity entity) {
    return pathOf(entity.span());
  }

  private static String pathOf(Span span) {
    return span.trail().get(0).file().path();
  }

  /** False for a statement on which other specs may depend without naming an entity. */
  private static boolean isLocal(Statement statement) {
    return statement instanceof Statement.Entity
        || statement instanceof Statement.Assertion
        || statement instanceof Statement.Test;
  }

  private static boolean refersOnlyByReadsAndKeys(Statement statement) {
    return statement instanceof Statement.Entity entity
        && entity.items().all().stream().noneMatch(Item.Like.class::isInstance);
  }

  /** Each name that a text could mean an entity by, or one of its companions. */
  public static Set<String> namesIn(String text) {
    Set<String> names = new HashSet<>();
    WORD.matcher(text).results().forEach(found -> names.add(Name.key(found.group())));
    for (String name : List.copyOf(names)) {
      Companion.bySuffix(name)
          .ifPresent(companion -> names.add(companion.ownerOf(new EntityName("", name)).name()));
    }
    return names;
  }
}
