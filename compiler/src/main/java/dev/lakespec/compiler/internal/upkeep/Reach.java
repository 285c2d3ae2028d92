package dev.lakespec.compiler.internal.upkeep;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Lineage;
import dev.lakespec.compiler.model.Lineages;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.Subjects;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.upkeep.Leftover;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the erasure of one subject changes, and what it cannot reach although the person may be
 * there.
 */
final class Reach {
  private final Model model;
  private final String subject;

  /**
   * The entities and EXTERNAL tables with the mark, and what is recomputed from them or views them.
   */
  private final Set<String> changed = new HashSet<>();

  /**
   * The columns without the mark that a marked one is computed from, or that are computed from one.
   */
  private final Set<Lineages.Id> related = new HashSet<>();

  /** Of those, the ones that a marked column is computed from. */
  private final Set<Lineages.Id> sources;

  Reach(Model model, String subject) {
    this.model = model;
    this.subject = subject;
    for (Lineage lineage : model.lineages().all()) {
      for (String key : lineage.columns().keySet()) {
        if (isMarked(lineage, key)) {
          changed.add(lineage.name());
          relateSources(lineage, key);
        }
      }
    }
    sources = Set.copyOf(related);
    Set<Lineages.Id> derived = new HashSet<>();
    for (Entity entity : model.entities().values()) {
      if (isComputed(entity) && readsChanges(entity)) {
        changed.add(entity.name().toString());
      }
      Lineage lineage = entity.lineage();
      lineage.columns().keySet().stream()
          .filter(
              key ->
                  !lineage.marking().declassified().contains(key)
                      && flowing(lineage, key)
                          .anyMatch(
                              origin ->
                                  holdsMark(origin)
                                      || derived.contains(model.lineages().idOf(origin))))
          .filter(key -> !isMarked(lineage, key))
          .forEach(key -> derived.add(new Lineages.Id(lineage.name(), key)));
    }
    related.addAll(derived);
  }

  private void relateSources(Lineage start, String key) {
    Deque<Origin> open =
        new ArrayDeque<>(
            flowing(start, key)
                .filter(
                    origin ->
                        marks(new Lineages.Id(start.name(), key))
                            .anyMatch(mark -> Lists.startsWith(mark.field(), origin.into())))
                .toList());
    while (!open.isEmpty()) {
      Origin origin = open.pop();
      Lineages.Id id = model.lineages().idOf(origin);
      Lineage source = model.lineages().byTable().get(origin.table());
      if (source != null && !holdsMark(origin) && related.add(id)) {
        flowing(source, id.column()).forEach(open::add);
      }
    }
  }

  private static Stream<Origin> flowing(Lineage lineage, String key) {
    return lineage.of(key).stream().filter(origin -> origin.way() != Origin.Way.COUNTED);
  }

  private Stream<Subjects.Mark> marks(Lineages.Id id) {
    return model.subjects().of(id).stream().filter(mark -> mark.subject().equals(subject));
  }

  private boolean isMarked(Lineage lineage, String key) {
    return marks(new Lineages.Id(lineage.name(), key)).findAny().isPresent();
  }

  private boolean holdsMark(Origin origin) {
    return marks(model.lineages().idOf(origin))
        .anyMatch(mark -> Lists.startsWith(mark.field(), origin.field()));
  }

  private static boolean isComputed(Entity entity) {
    return entity.kind() == EntityKind.RECOMPUTED || entity.kind() == EntityKind.VIEW;
  }

  /** Whether a column without the mark is computed from a marked one, or into one. */
  boolean isRelated(Lineage lineage, Column column) {
    return related.contains(new Lineages.Id(lineage.name(), column.key()));
  }

  /** Whether it is computed into one, and so may name another person than its row's mark does. */
  boolean isSource(Lineage lineage, Column column) {
    return sources.contains(new Lineages.Id(lineage.name(), column.key()));
  }

  boolean changes(Entity entity) {
    return changed.contains(entity.name().toString());
  }

  boolean readsChanges(Entity entity) {
    return entity.reads().stream().anyMatch(this::isChanged);
  }

  boolean streamsChanges(Entity entity) {
    return entity.reads().stream().anyMatch(read -> read.stream() && isChanged(read));
  }

  private boolean isChanged(TableRead read) {
    return changed.contains(
        read.entity()
            .map(EntityName::toString)
            .orElseGet(() -> Name.key(read.relation().toString())));
  }

  List<Leftover> leftovers() {
    List<Leftover> found = new ArrayList<>();
    for (Relation.External external : model.externals()) {
      Lineage lineage =
          requireNonNull(model.lineages().byTable().get(Name.key(external.toString())));
      if (changed.contains(lineage.name())
          || !personal(lineage, List.copyOf(lineage.columns().values())).isEmpty()) {
        found.add(
            new Leftover(
                lineage.name(),
                "it is EXTERNAL, and has personal columns",
                "have its owners remove the person, and erase again"));
      }
    }
    // The columns of what is computed that come from a table which is not cleaned.
    Set<Lineages.Id> stale = new HashSet<>();
    for (Entity entity : model.entities().values()) {
      Lineage lineage = entity.lineage();
      boolean recomputed = isComputed(entity) && readsChanges(entity);
      lineage.columns().keySet().stream()
          .filter(
              key ->
                  recomputed
                      && lineage.columns().keySet().stream()
                          .noneMatch(other -> isMarked(lineage, other)))
          .filter(
              key ->
                  flowing(lineage, key)
                      .map(model.lineages()::idOf)
                      .anyMatch(id -> stale.contains(id) || !changed.contains(id.owner())))
          .forEach(key -> stale.add(new Lineages.Id(lineage.name(), key)));
      for (EntityName table :
          entity.kind() == EntityKind.FILES ? List.of(entity.name()) : entity.tables()) {
        List<Column> columns = entity.columnsOf(table);
        List<String> personal =
            personal(lineage, columns).stream()
                .filter(key -> !recomputed || stale.contains(new Lineages.Id(lineage.name(), key)))
                .toList();
        if (!personal.isEmpty()
            && columns.stream().noneMatch(column -> isMarked(lineage, column.key()))) {
          found.add(
              new Leftover(
                  table.toString(),
                  "it has personal values in "
                      + Quote.names(personal)
                      + ", and no column with the mark",
                  howToMark(lineage, personal)));
        }
      }
      remembered(entity).ifPresent(found::add);
      if (found.stream().noneMatch(each -> each.place().equals(entity.name().toString()))) {
        unmarkedCopy(entity).ifPresent(found::add);
      }
    }
    return found;
  }

  /** A mark on a column that is shared with others, as after a union, would spread to those. */
  private String howToMark(Lineage lineage, List<String> personal) {
    String mark = "`SUBJECT " + Quote.name(subject) + "`";
    for (String key : personal) {
      List<Origin> copied =
          lineage.of(key).stream().filter(origin -> origin.way() == Origin.Way.COPY).toList();
      Optional<Origin> other = copied.stream().filter(origin -> !holdsMark(origin)).findFirst();
      if (other.isPresent() && copied.stream().anyMatch(this::holdsMark)) {
        return Quote.name(key)
            + " also takes values from "
            + other.get()
            + ". If that identifies the same people, give it "
            + mark
            + "; if not, a mark would erase others, so select the person's value into a column of its own too, and refresh";
      }
    }
    return "give it " + mark + " on the column that identifies the person, and erase again";
  }

  private List<String> personal(Lineage lineage, List<Column> columns) {
    Set<String> subjects = subjectsOn(lineage, columns);
    List<String> sensitive = model.sensitivity().withSources(lineage);
    return columns.stream()
        .filter(
            column ->
                isRelated(lineage, column)
                    || (sensitive.contains(column.key())
                        && (subjects.isEmpty() || comesFromSubject(lineage, column, subjects))))
        .map(Column::key)
        .toList();
  }

  /**
   * A sensitive column is taken to be about the {@code others} whose marks its table has, unless it
   * comes from a table with this subject's mark and none of theirs.
   */
  private boolean comesFromSubject(Lineage lineage, Column column, Set<String> others) {
    return model.sensitivity().pathTo(lineage, column.key()).stream()
        .map(origin -> requireNonNull(model.lineages().byTable().get(origin.table())))
        .map(source -> subjectsOn(source, source.columns().values()))
        .anyMatch(marked -> marked.contains(subject) && Collections.disjoint(marked, others));
  }

  private Set<String> subjectsOn(Lineage lineage, Collection<Column> columns) {
    return columns.stream()
        .flatMap(column -> model.subjects().namesOn(lineage, column.key()).stream())
        .collect(toSet());
  }

  /** A copy has its original's files whole, also if it lists none of the personal columns. */
  private Optional<Leftover> unmarkedCopy(Entity entity) {
    return entity.withOriginals(model.entities()).stream()
        .skip(1)
        .filter(
            original ->
                !changes(entity)
                    && (changes(original)
                        || !personal(original.lineage(), original.columns()).isEmpty()))
        .findFirst()
        .map(
            original ->
                new Leftover(
                    entity.name().toString(),
                    "it has whole copies of the files of "
                        + original.name()
                        + ", and no column with the mark",
                    "list the column that identifies the person there too, and erase again"));
  }

  private Optional<Leftover> remembered(Entity entity) {
    String refresh =
        "once its sources are clean, run `lakespec run "
            + entity.name()
            + "+ --full-refresh --allow data-loss`, and erase again";
    if (entity.query() != null && entity.query().keepsState() && readsChanges(entity)) {
      return Optional.of(
          new Leftover(
              "the checkpoint of " + entity.name(),
              "its query keeps rows between batches",
              refresh));
    }
    if (entity.kind() == EntityKind.FILES
        && entity.storage().partitionedBy().stream()
            .anyMatch(key -> isMarked(entity.lineage(), key.key()))) {
      return Optional.of(
          new Leftover(
              "the lists of the files that were taken from " + entity.name(),
              "their folders are named after the person",
              "once the files are gone, refresh the streams that read them; for a `COPY FROM`, take their paths out of `_lakespec/copied/`"));
    }
    return entity.loading().mode() instanceof Merge merge
            && merge.deletion() != null
            && changes(entity)
            && merge.keys().stream().noneMatch(key -> isMarked(entity.lineage(), key.key()))
            && !Collections.disjoint(
                Column.index(merge.keys()).keySet(), model.sensitivity().of(entity.lineage()))
        ? Optional.of(
            new Leftover(
                Companion.EVENTS.of(entity.name()).toString(),
                "of a delete it keeps only the key, which is sensitive and lacks the mark",
                refresh))
        : Optional.empty();
  }
}
