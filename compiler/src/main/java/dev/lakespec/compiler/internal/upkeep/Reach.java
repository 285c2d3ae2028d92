package dev.lakespec.compiler.internal.upkeep;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Lineage;
import dev.lakespec.compiler.model.Lineages;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.model.Query;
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
 * Finds what the erasure of one subject changes, and the places that may hold the person's data but
 * that it cannot clean. A <i>subject column</i> here is a column that identifies this subject.
 */
final class Reach {
  private final Model model;
  private final String subject;

  /**
   * The names of the entities and EXTERNAL tables that have a subject column, and of the recomputed
   * entities and views downstream of them.
   */
  private final Set<String> changed = new HashSet<>();

  /**
   * The columns that are not subject columns, but are computed from a subject column or are inputs
   * to one.
   */
  private final Set<Lineages.Id> related = new HashSet<>();

  /** The {@link #related} columns that a subject column is computed from. */
  private final Set<Lineages.Id> sources;

  Reach(Model model, String subject) {
    this.model = model;
    this.subject = subject;
    for (Lineage lineage : model.lineages().all()) {
      for (String key : lineage.columns().keySet()) {
        if (isSubjectColumn(lineage, key)) {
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
                  !lineage.labels().declassified().contains(key)
                      && valueOrigins(lineage, key)
                          .anyMatch(
                              origin ->
                                  holdsSubject(origin)
                                      || derived.contains(model.lineages().idOf(origin))))
          .filter(key -> !isSubjectColumn(lineage, key))
          .forEach(key -> derived.add(new Lineages.Id(lineage.name(), key)));
    }
    related.addAll(derived);
  }

  private void relateSources(Lineage start, String key) {
    Deque<Origin> open =
        new ArrayDeque<>(
            valueOrigins(start, key)
                .filter(
                    origin ->
                        labelsOn(new Lineages.Id(start.name(), key))
                            .anyMatch(label -> Lists.startsWith(label.field(), origin.into())))
                .toList());
    while (!open.isEmpty()) {
      Origin origin = open.pop();
      Lineages.Id id = model.lineages().idOf(origin);
      Lineage source = model.lineages().byTable().get(origin.table());
      if (source != null && !holdsSubject(origin) && related.add(id)) {
        valueOrigins(source, id.column()).forEach(open::add);
      }
    }
  }

  private static Stream<Origin> valueOrigins(Lineage lineage, String key) {
    return lineage.of(key).stream().filter(origin -> origin.way() != Origin.Way.COUNTED);
  }

  private Stream<Subjects.Identifier> labelsOn(Lineages.Id id) {
    return model.subjects().of(id).stream().filter(label -> label.subject().equals(subject));
  }

  private boolean isSubjectColumn(Lineage lineage, String key) {
    return labelsOn(new Lineages.Id(lineage.name(), key)).findAny().isPresent();
  }

  private boolean holdsSubject(Origin origin) {
    return labelsOn(model.lineages().idOf(origin))
        .anyMatch(label -> Lists.startsWith(label.field(), origin.field()));
  }

  private static boolean isComputed(Entity entity) {
    return entity.kind() == EntityKind.RECOMPUTED || entity.kind() == EntityKind.VIEW;
  }

  /**
   * Whether a column is not a subject column, but is computed from a subject column or is an input
   * to one.
   */
  boolean isRelated(Lineage lineage, Column column) {
    return related.contains(new Lineages.Id(lineage.name(), column.key()));
  }

  /**
   * Whether a subject column is computed from this column. The column may then name another person
   * than the subject column of its row does.
   */
  boolean isSource(Lineage lineage, Column column) {
    return sources.contains(new Lineages.Id(lineage.name(), column.key()));
  }

  boolean changes(Entity entity) {
    return changed.contains(entity.name().toString());
  }

  /** Whether the rows of a topic or a sink may be about the person. */
  boolean mayCarryPerson(Entity entity) {
    return changes(entity)
        || readsChanges(entity)
        || !personal(entity.lineage(), entity.columns()).isEmpty()
        || related.stream().anyMatch(column -> column.owner().equals(entity.name().toString()));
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
    // The columns of recomputed entities and views whose values come from a table that the erasure
    // does not clean.
    Set<Lineages.Id> stale = new HashSet<>();
    for (Entity entity : model.entities().values()) {
      Lineage lineage = entity.lineage();
      boolean recomputed = isComputed(entity) && readsChanges(entity);
      lineage.columns().keySet().stream()
          .filter(
              key ->
                  recomputed
                      && lineage.columns().keySet().stream()
                          .noneMatch(other -> isSubjectColumn(lineage, other)))
          .filter(
              key ->
                  valueOrigins(lineage, key)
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
            && columns.stream().noneMatch(column -> isSubjectColumn(lineage, column.key()))) {
          found.add(
              new Leftover(
                  table.toString(),
                  "it has personal values in "
                      + Quote.names(personal)
                      + ", and no column is labelled SUBJECT for this subject",
                  howToLabel(lineage, personal)));
        }
      }
      leftoverInLoadState(entity).ifPresent(found::add);
      if (found.stream().noneMatch(each -> each.place().equals(entity.name().toString()))) {
        unlabelledCopy(entity).ifPresent(found::add);
      }
    }
    return found;
  }

  /**
   * The hint for a table that has no subject column. It warns if a column also takes values from
   * elsewhere, as after a union, since a {@code SUBJECT} label on it would spread to those other
   * sources.
   */
  private String howToLabel(Lineage lineage, List<String> personal) {
    String label = "`SUBJECT " + Quote.name(subject) + "`";
    for (String key : personal) {
      List<Origin> copied =
          lineage.of(key).stream().filter(origin -> origin.way() == Origin.Way.COPY).toList();
      Optional<Origin> other = copied.stream().filter(origin -> !holdsSubject(origin)).findFirst();
      if (other.isPresent() && copied.stream().anyMatch(this::holdsSubject)) {
        return Quote.name(key)
            + " also takes values from "
            + other.get()
            + ". If that identifies the same people, give it "
            + label
            + "; if not, that label would erase other people, so select the person's value into a column of its own too, and refresh";
      }
    }
    return "give it " + label + " on the column that identifies the person, and erase again";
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
   * Whether a sensitive column is about this subject. It is assumed to be about the {@code others},
   * the subjects that its own table identifies, unless its values come from a table that identifies
   * this subject and none of the others.
   */
  private boolean comesFromSubject(Lineage lineage, Column column, Set<String> others) {
    return model.sensitivity().pathTo(lineage, column.key()).stream()
        .map(origin -> requireNonNull(model.lineages().byTable().get(origin.table())))
        .map(source -> subjectsOn(source, source.columns().values()))
        .anyMatch(
            identified -> identified.contains(subject) && Collections.disjoint(identified, others));
  }

  private Set<String> subjectsOn(Lineage lineage, Collection<Column> columns) {
    return columns.stream()
        .flatMap(column -> model.subjects().namesOn(lineage, column.key()).stream())
        .collect(toSet());
  }

  /**
   * A leftover for a {@code COPY FROM} file set that has no subject column. It holds whole copies
   * of the original files, even if it lists none of their personal columns.
   */
  private Optional<Leftover> unlabelledCopy(Entity entity) {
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
                        + ", and no column is labelled SUBJECT for this subject",
                    "list the column that identifies the person there too, and erase again"));
  }

  private Optional<Leftover> leftoverInLoadState(Entity entity) {
    String refresh =
        "once its sources are clean, run `lakespec run "
            + entity.name()
            + "+ --full-refresh --allow data-loss`, and erase again";
    if (entity.reads().stream()
        .anyMatch(read -> read.mode() == TableRead.Mode.TABLE_CHANGES && isChanged(read))) {
      return Optional.of(
          new Leftover(
              entity.name().toString(),
              "it reads `table_changes` of a table from which the person is erased, and the erasure removes that table's earlier changes",
              "start `table_changes` at a version after the erasure, or stream the change feed; then erase again"));
    }
    if (entity.queries().stream().anyMatch(Query::keepsState) && readsChanges(entity)) {
      return Optional.of(
          new Leftover(
              "the checkpoint of " + entity.name(),
              "its query keeps rows between batches",
              refresh));
    }
    if (entity.kind() == EntityKind.FILES
        && entity.storage().partitionedBy().stream()
            .anyMatch(key -> isSubjectColumn(entity.lineage(), key.key()))) {
      return Optional.of(
          new Leftover(
              "the lists of the files that were taken from " + entity.name(),
              "their folders are named after the person",
              "once the files are gone, refresh the streams that read them; for a `COPY FROM`, take their paths out of `_lakespec/copied/`"));
    }
    return entity.loading().mode() instanceof Merge merge
            && merge.deletion() != null
            && changes(entity)
            && merge.keys().stream().noneMatch(key -> isSubjectColumn(entity.lineage(), key.key()))
            && !Collections.disjoint(
                Column.index(merge.keys()).keySet(), model.sensitivity().of(entity.lineage()))
        ? Optional.of(
            new Leftover(
                Companion.EVENTS.of(entity.name()).toString(),
                "it keeps only the key of a delete event, and that key is sensitive but not labelled SUBJECT",
                refresh))
        : Optional.empty();
  }
}
