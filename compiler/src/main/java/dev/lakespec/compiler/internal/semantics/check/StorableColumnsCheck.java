package dev.lakespec.compiler.internal.semantics.check;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.semantics.delta.DeltaColumns;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks that Delta can store each column of an entity's table and of its companion tables. */
final class StorableColumnsCheck implements Check {

  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    Set<EntityName> feeds = model.changeFeeds();
    for (Entity entity : model.entities().values()) {
      if (!entity.kind().isTable()) {
        continue;
      }
      Map<String, String> properties = entity.storage().propertyValues();
      Set<String> refused = new HashSet<>();
      for (Entity.Field field : entity.fields()) {
        check(
                field.column(),
                field.span(),
                properties,
                feeds.contains(entity.mainTable())
                    || DeltaProperty.isOn(properties, DeltaProperty.CHANGE_FEED))
            .filter(problem -> refused.add(field.column().key()))
            .ifPresent(found::add);
      }
      for (Companion companion : entity.loading().companions()) {
        boolean hasFeed =
            feeds.contains(companion.of(entity.name()))
                || (DeltaProperty.isOn(properties, DeltaProperty.CHANGE_FEED)
                    && (entity.isFlagged()
                        || entity.layer().properties().stream()
                            .anyMatch(
                                each ->
                                    each.key()
                                        .value()
                                        .equalsIgnoreCase(DeltaProperty.CHANGE_FEED))));
        for (Column column : entity.columnsOf(companion)) {
          check(column, requireNonNull(entity.query()).span(), properties, hasFeed)
              .filter(problem -> refused.add(column.key()))
              .ifPresent(found::add);
        }
      }
    }
    return found;
  }

  private static Optional<Diagnostic> check(
      Column column, Span span, Map<String, String> properties, boolean hasFeed) {
    if (hasFeed && Column.find(DeltaColumns.CHANGE_FEED, column.name()).isPresent()) {
      return Optional.of(
          Code.COLUMN.at(
              span,
              "the change feed reserves the column name `" + column.name() + "`",
              "rename the column"));
    }
    if (DeltaColumns.hasStatistics(column.type()) && Quote.isPlain(column.name())) {
      return Optional.empty();
    }
    return DeltaColumns.unstorablePart(column.type())
        .map(
            type ->
                Code.COLUMN.at(
                    span,
                    "Delta cannot store the " + type.sql() + " of `" + column.name() + "`",
                    type.equals(Types.VOID)
                        ? "give the NULL a type, as in CAST(NULL AS STRING)"
                        : "use another type, such as a number or plain STRING"))
        .or(
            () ->
                DeltaColumns.nameNeedingMapping(column)
                    .filter(name -> !DeltaProperty.mapsColumns(properties))
                    .map(
                        name ->
                            Code.COLUMN.at(
                                span,
                                "Delta needs column mapping for the name `" + name + "`",
                                "rename it, or add TBLPROPERTIES ('"
                                    + DeltaProperty.COLUMN_MAPPING
                                    + "' = 'name')")))
        .or(
            () ->
                repeatedField(column)
                    .map(
                        name ->
                            Code.DUPLICATE.at(
                                span,
                                "`" + column.name() + "` has two fields named `" + name + "`",
                                "rename one")));
  }

  private static Optional<String> repeatedField(Column column) {
    return column.type().withAllParts().stream()
        .filter(SqlType.StructOf.class::isInstance)
        .flatMap(
            type -> {
              Set<String> seen = new HashSet<>();
              return ((SqlType.StructOf) type)
                  .fields().stream().filter(field -> !seen.add(field.key()));
            })
        .map(Column::name)
        .findFirst();
  }
}
