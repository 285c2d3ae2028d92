package dev.lakespec.lsp.names;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The columns of each table of a project. A table that an error has left without columns keeps
 * those that it last had, so that a half-typed statement does not silence the editor in the
 * statements that read it.
 */
public final class ProjectTables {
  public static final ProjectTables NONE = new ProjectTables(Map.of());

  /** {@code owner} is the entity of a companion table, and otherwise the table's own name. */
  public record Table(String name, String owner, List<Column> columns, List<Column> hidden) {}

  private final Map<String, Table> byName;

  private ProjectTables(Map<String, Table> byName) {
    this.byName = byName;
  }

  /** The tables after another check. */
  public ProjectTables after(Compilation project) {
    Set<String> broken =
        project.syntax().statements().stream()
            .flatMap(
                each ->
                    each instanceof Statement.Broken failed
                        ? Stream.of(failed.name())
                        : Stream.empty())
            .collect(toSet());
    Map<String, Table> next = new TreeMap<>(byName);
    next.values().removeIf(table -> !broken.contains("") && !broken.contains(table.owner()));
    Model model = project.model();
    for (Relation.External external : model.externals()) {
      String name = Name.key(external.toString());
      next.put(
          name,
          new Table(
              name,
              name,
              List.copyOf(requireNonNull(model.lineages().byTable().get(name)).columns().values()),
              List.of()));
    }
    for (Entity entity : model.entities().values()) {
      Stream.concat(
              Stream.of(entity.name()),
              entity.loading().companions().stream()
                  .filter(each -> each != Companion.EVENTS)
                  .map(each -> each.of(entity.name())))
          .forEach(
              name -> {
                List<Column> columns = entity.columnsOf(name);
                Table earlier = byName.get(name.toString());
                next.put(
                    name.toString(),
                    new Table(
                        name.toString(),
                        entity.name().toString(),
                        columns.isEmpty() && earlier != null ? earlier.columns() : columns,
                        entity.hiddenColumns()));
              });
    }
    return new ProjectTables(next);
  }

  public Optional<Table> named(String dotted) {
    return Optional.ofNullable(byName.get(dotted));
  }

  /** A column of a table or of one of its companions, or a hidden column of a file set. */
  public Optional<Column> column(String owner, String key) {
    return Stream.concat(Stream.of(""), Arrays.stream(Companion.values()).map(Companion::suffix))
        .flatMap(suffix -> named(owner + suffix).stream())
        .filter(table -> table.owner().equals(owner))
        .flatMap(table -> Column.find(Lists.concat(table.columns(), table.hidden()), key).stream())
        .findFirst();
  }

  public Set<String> names() {
    return byName.keySet();
  }
}
