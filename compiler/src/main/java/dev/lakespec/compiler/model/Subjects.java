package dev.lakespec.compiler.model;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.SqlType;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The columns that identify a person. A {@code SUBJECT} goes up to all that its column is a copy
 * of, and from there down to each column that holds nothing but such copies. One that also holds
 * other values, as after a union of customers and suppliers, is not marked: an erasure would hit
 * those too.
 */
public final class Subjects {
  private final Lineages lineages;
  private final Map<Lineages.Id, Set<Mark>> marks = new HashMap<>();

  /**
   * A column, or a struct field of it, that identifies a person.
   *
   * @param type that of the column where the subject is declared, in which values are compared
   */
  public record Mark(String subject, List<String> field, SqlType type) {
    private Mark at(List<String> other) {
      return new Mark(subject, other, type);
    }
  }

  public Subjects(Lineages lineages) {
    this.lineages = lineages;
    for (Lineage lineage : lineages.all()) {
      lineage
          .marking()
          .subjects()
          .forEach(
              (key, subject) ->
                  Optional.ofNullable(lineage.columns().get(key))
                      .ifPresent(
                          column ->
                              add(
                                  new Lineages.Id(lineage.name(), key),
                                  new Mark(subject.key(), List.of(), column.type().bare()))));
    }
    for (int at = lineages.all().size() - 1; at >= 0; at--) {
      spreadUp(lineages.all().get(at));
    }
    if (!marks.isEmpty()) {
      lineages
          .all()
          .forEach(lineage -> lineage.origins().keySet().forEach(key -> spreadDown(lineage, key)));
    }
  }

  private void spreadUp(Lineage lineage) {
    for (String key : lineage.origins().keySet()) {
      for (Mark mark : of(lineage, key)) {
        feeding(lineage, key, mark)
            .filter(origin -> origin.way() == Origin.Way.COPY)
            .forEach(origin -> add(lineages.idOf(origin), before(origin, mark)));
      }
    }
  }

  private void spreadDown(Lineage lineage, String key) {
    for (Origin origin : lineage.of(key)) {
      for (Mark mark : of(lineages.idOf(origin))) {
        if (origin.way() == Origin.Way.COPY && Lists.startsWith(mark.field(), origin.field())) {
          Mark here =
              mark.at(Lists.concat(origin.into(), Lists.from(mark.field(), origin.field().size())));
          if (feeding(lineage, key, here)
              .allMatch(each -> each.way() == Origin.Way.COPY && has(each, before(each, here)))) {
            add(new Lineages.Id(lineage.name(), key), here);
          }
        }
      }
    }
  }

  /** What the marked field is read from. A backfill only converts what is there already. */
  private static Stream<Origin> feeding(Lineage lineage, String key, Mark mark) {
    return lineage.of(key).stream()
        .filter(
            origin ->
                !origin.table().equals(lineage.name())
                    && Lists.startsWith(mark.field(), origin.into()));
  }

  private static Mark before(Origin origin, Mark mark) {
    return mark.at(Lists.concat(origin.field(), Lists.from(mark.field(), origin.into().size())));
  }

  private boolean has(Origin origin, Mark wanted) {
    return of(lineages.idOf(origin)).stream()
        .anyMatch(
            mark -> mark.subject().equals(wanted.subject()) && mark.field().equals(wanted.field()));
  }

  private void add(Lineages.Id id, Mark mark) {
    marks.computeIfAbsent(id, any -> new LinkedHashSet<>()).add(mark);
  }

  public List<Mark> of(Lineages.Id id) {
    return List.copyOf(marks.getOrDefault(id, Set.of()));
  }

  public List<Mark> of(Lineage lineage, String columnKey) {
    return of(new Lineages.Id(lineage.name(), columnKey));
  }

  /** The subjects that a column identifies. */
  public List<String> namesOn(Lineage lineage, String columnKey) {
    return of(lineage, columnKey).stream().map(Mark::subject).distinct().sorted().toList();
  }

  /** The types in which a subject's values are compared. */
  public Set<SqlType> typesOf(String subject) {
    return marks.values().stream()
        .flatMap(Set::stream)
        .filter(mark -> mark.subject().equals(subject))
        .map(Mark::type)
        .collect(toSet());
  }

  public List<String> names() {
    return marks.values().stream()
        .flatMap(Set::stream)
        .map(Mark::subject)
        .distinct()
        .sorted()
        .toList();
  }
}
