package dev.lakespec.compiler.internal.semantics.check;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reports sensitive values that would reach a general entity or view. */
final class LeakCheck implements Check {
  /** The most steps of a lineage path that a message shows. A longer path loses its middle. */
  private static final int MAX_STEPS_SHOWN = 10;

  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    for (Entity entity : model.entities().values().stream().filter(Entity::isGeneral).toList()) {
      Optional<Diagnostic> copied = leakByCopy(entity, model);
      if (copied.isPresent()) {
        found.add(copied.get());
        continue;
      }
      for (String key : model.sensitivity().of(entity.lineage())) {
        // A column that the query returns but the entity does not list may still be stored in a
        // companion table. If no table stores it, it does not leak.
        Lists.concat(List.of(entity.name()), entity.tables()).stream()
            .flatMap(
                table ->
                    Column.find(entity.columnsOf(table), key).stream()
                        .map(
                            column ->
                                leak(
                                    entity,
                                    table,
                                    column,
                                    model.sensitivity().pathTo(entity.lineage(), key))))
            .findFirst()
            .ifPresent(found::add);
      }
    }
    return found;
  }

  /**
   * Reports a general file set that copies sensitive files. Files are copied whole, so it makes no
   * difference which columns the copy lists or declassifies.
   */
  private static Optional<Diagnostic> leakByCopy(Entity entity, Model model) {
    return entity.withOriginals(model.entities()).stream()
        .skip(1)
        .flatMap(
            original ->
                model.sensitivity().of(original.lineage()).stream()
                    .map(
                        key ->
                            Code.LEAK.at(
                                requireNonNull(entity.storage().copyFrom()).span(),
                                "sensitive values reach the general `"
                                    + entity.name()
                                    + "`: files are copied whole, and these hold "
                                    + original.name()
                                    + "."
                                    + Quote.name(key),
                                "write `CONFIDENTIALITY sensitive`, or load the other columns into a table")))
        .findFirst();
  }

  private static Diagnostic leak(
      Entity entity, EntityName table, Column column, List<Origin> path) {
    Span span =
        entity.fields().stream()
            .filter(field -> field.column().key().equals(column.key()))
            .map(Entity.Field::span)
            .findFirst()
            .orElse(entity.span());
    if (path.isEmpty()) {
      return Code.LEAK.at(
          span,
          "`" + column.name() + "` is sensitive, and `" + entity.name() + "` is general",
          "give it `CONFIDENTIALITY sensitive`");
    }
    List<String> steps =
        Lists.plus(
            path.stream().map(Origin::toString).toList(), table + "." + Quote.name(column.name()));
    if (steps.size() > MAX_STEPS_SHOWN) {
      steps =
          Lists.concat(
              Lists.plus(
                  steps.subList(0, MAX_STEPS_SHOWN / 2),
                  "(" + (steps.size() - MAX_STEPS_SHOWN) + " more)"),
              Lists.from(steps, steps.size() - MAX_STEPS_SHOWN / 2));
    }
    return Code.LEAK.at(
        span,
        "sensitive values reach the general `" + entity.name() + "`: " + String.join(" → ", steps),
        (!entity.kind().isTable() && entity.kind() != EntityKind.FILES)
                || !Column.find(entity.columns(), column.name()).isPresent()
            ? "leave the column out, or write `CONFIDENTIALITY sensitive`"
            : "leave the column out, write `CONFIDENTIALITY sensitive`, or list it as DECLASSIFIED if it is no longer personal");
  }
}
