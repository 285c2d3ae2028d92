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
 * Finds the columns that identify a person. A {@code SUBJECT} label spreads upstream to every
 * column that the labelled column is a copy of, and from there downstream to every column that
 * holds only such copies. It does not spread downstream to a column that also holds other values,
 * as after a union of customers and suppliers, since an erasure would then delete the rows of other
 * people.
 */
public final class Subjects {
  private final Lineages lineages;
  private final Map<Lineages.Id, Set<Identifier>> labels = new HashMap<>();

  /**
   * A column, or a struct field of it, that identifies a person.
   *
   * @param type the type of the column that has the {@code SUBJECT} label; values are compared in
   *     this type
   */
  public record Identifier(String subject, List<String> field, SqlType type) {
    private Identifier at(List<String> other) {
      return new Identifier(subject, other, type);
    }
  }

  public Subjects(Lineages lineages) {
    this.lineages = lineages;
    for (Lineage lineage : lineages.all()) {
      lineage
          .labels()
          .subjects()
          .forEach(
              (key, subject) ->
                  Optional.ofNullable(lineage.columns().get(key))
                      .ifPresent(
                          column ->
                              add(
                                  new Lineages.Id(lineage.name(), key),
                                  new Identifier(subject.key(), List.of(), column.type().bare()))));
    }
    for (int at = lineages.all().size() - 1; at >= 0; at--) {
      spreadUp(lineages.all().get(at));
    }
    if (!labels.isEmpty()) {
      lineages
          .all()
          .forEach(lineage -> lineage.origins().keySet().forEach(key -> spreadDown(lineage, key)));
    }
  }

  private void spreadUp(Lineage lineage) {
    for (String key : lineage.origins().keySet()) {
      for (Identifier label : of(lineage, key)) {
        feeding(lineage, key, label)
            .filter(origin -> origin.way() == Origin.Way.COPY)
            .forEach(origin -> add(lineages.idOf(origin), before(origin, label)));
      }
    }
  }

  private void spreadDown(Lineage lineage, String key) {
    for (Origin origin : lineage.of(key)) {
      for (Identifier label : of(lineages.idOf(origin))) {
        if (origin.way() == Origin.Way.COPY && Lists.startsWith(label.field(), origin.field())) {
          Identifier here =
              label.at(
                  Lists.concat(origin.into(), Lists.from(label.field(), origin.field().size())));
          if (feeding(lineage, key, here)
              .allMatch(each -> each.way() == Origin.Way.COPY && has(each, before(each, here)))) {
            add(new Lineages.Id(lineage.name(), key), here);
          }
        }
      }
    }
  }

  /**
   * The origins in other tables from which the labelled column or field gets its values. Origins in
   * the same table are left out, since a backfill only converts values that are already there.
   */
  private static Stream<Origin> feeding(Lineage lineage, String key, Identifier label) {
    return lineage.of(key).stream()
        .filter(
            origin ->
                !origin.table().equals(lineage.name())
                    && Lists.startsWith(label.field(), origin.into()));
  }

  private static Identifier before(Origin origin, Identifier label) {
    return label.at(Lists.concat(origin.field(), Lists.from(label.field(), origin.into().size())));
  }

  private boolean has(Origin origin, Identifier wanted) {
    return of(lineages.idOf(origin)).stream()
        .anyMatch(
            label ->
                label.subject().equals(wanted.subject()) && label.field().equals(wanted.field()));
  }

  private void add(Lineages.Id id, Identifier label) {
    labels.computeIfAbsent(id, any -> new LinkedHashSet<>()).add(label);
  }

  public List<Identifier> of(Lineages.Id id) {
    return List.copyOf(labels.getOrDefault(id, Set.of()));
  }

  public List<Identifier> of(Lineage lineage, String columnKey) {
    return of(new Lineages.Id(lineage.name(), columnKey));
  }

  /** The subjects that a column identifies. */
  public List<String> namesOn(Lineage lineage, String columnKey) {
    return of(lineage, columnKey).stream().map(Identifier::subject).distinct().sorted().toList();
  }

  /** The types in which a subject's values are compared. */
  public Set<SqlType> typesOf(String subject) {
    return labels.values().stream()
        .flatMap(Set::stream)
        .filter(label -> label.subject().equals(subject))
        .map(Identifier::type)
        .collect(toSet());
  }

  public List<String> names() {
    return labels.values().stream()
        .flatMap(Set::stream)
        .map(Identifier::subject)
        .distinct()
        .sorted()
        .toList();
  }
}
