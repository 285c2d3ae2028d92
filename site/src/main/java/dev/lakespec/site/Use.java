package dev.lakespec.site;

import dev.lakespec.compiler.model.Assertion;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Key;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A column of one table that something uses without storing its values, so that it is not safe to
 * drop.
 *
 * @param how a verb, such as {@code joins}
 */
record Use(String how, Origin origin) {
  /** The uses by an entity's queries, rules and foreign keys. */
  static List<Use> by(Entity entity) {
    List<Use> uses = new ArrayList<>();
    entity.queries().forEach(query -> uses.addAll(in(query)));
    for (Column column :
        Column.except(
            entity.given(), entity.kind() == EntityKind.VIEW ? entity.given() : entity.columns())) {
      String how =
          entity.loading().mode() instanceof Merge merge && merge.uses().contains(column.key())
              ? "merges"
              : "checks";
      entity.lineage().of(column.key()).stream()
          .filter(origin -> !origin.table().equals(entity.lineage().name()))
          .forEach(origin -> uses.add(new Use(how, origin)));
    }
    for (Key key : entity.keys()) {
      Optional.ofNullable(key.target())
          .ifPresent(
              target ->
                  key.syntax()
                      .targetColumns()
                      .forEach(
                          column ->
                              uses.add(
                                  new Use(
                                      "refers",
                                      Origin.of(
                                          Name.key(target.toString()),
                                          column.text(),
                                          Origin.Way.COPY)))));
    }
    return distinct(uses.stream());
  }

  static List<Use> by(Assertion assertion) {
    return distinct(
        Stream.concat(
            assertion.origins().stream().map(origin -> new Use("checks", origin)),
            in(assertion.query()).stream()));
  }

  private static List<Use> in(Query query) {
    return query.uses().conditions().stream()
        .map(each -> new Use(each.role().id(), each.origin()))
        .toList();
  }

  private static List<Use> distinct(Stream<Use> uses) {
    return uses.map(
            use ->
                new Use(
                    use.how,
                    new Origin(
                        use.origin.table(),
                        use.origin.column(),
                        use.origin.field(),
                        List.of(),
                        Origin.Way.COPY)))
        .distinct()
        .toList();
  }
}
