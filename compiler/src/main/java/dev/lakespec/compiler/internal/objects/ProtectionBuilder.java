package dev.lakespec.compiler.internal.objects;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.placement.Membership;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Policy;
import dev.lakespec.program.catalog.Governance.Kind;
import dev.lakespec.program.catalog.Governance.Rule;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.SqlFunction;
import dev.lakespec.program.catalog.View;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds the objects for masks and row filters: functions on Databricks, and a view on open-source
 * Spark.
 */
public final class ProtectionBuilder {
  private ProtectionBuilder() {}

  /** The masks and the row filter of one of an entity's tables, as rules for Unity Catalog. */
  public static List<Rule> rules(Entity entity, EntityName table, Placement placement) {
    return entity.access().policiesOf(table).stream()
        .map(
            policy ->
                new Rule(
                    policy.masked() == null ? Kind.ROW_FILTER : Kind.MASK,
                    Lists.concat(
                        List.of(function(policy, entity, placement).name().toString()),
                        Column.names(policy.inputs()))))
        .toList();
  }

  public static List<SqlFunction> functions(Entity entity, EntityName table, Placement placement) {
    return entity.access().policiesOf(table).stream()
        .map(policy -> function(policy, entity, placement))
        .toList();
  }

  /**
   * The function of a mask or row filter. Its name includes a digest of its definition, so an
   * edited function is created beside the old one and swapped in, and the table is never
   * unprotected.
   */
  private static SqlFunction function(Policy policy, Entity entity, Placement placement) {
    Column masked = policy.masked();
    SqlType result = masked == null ? Types.BOOLEAN : masked.type();
    String meaning =
        policy.inputs().stream().map(Column::sql).collect(joining(","))
            + NormalSql.of(policy.expression());
    String role = masked == null ? "filter" : "mask_" + masked.key().replaceAll("[^a-z0-9_]", "");
    return new SqlFunction(
        placement
            .schemaOf(entity.name().layer())
            .child(
                entity.name().name() + "__" + role + "_" + Marks.digest(meaning).substring(0, 8)),
        policy.inputs(),
        result,
        policy.expression());
  }

  /**
   * The view that shows an entity through its masks and row filter, so that an author can try them
   * out. It protects nothing, since open-source Spark has no access control.
   */
  static View securedView(Entity entity, Placement placement) {
    Map<String, String> masks = new HashMap<>();
    String filter = "";
    for (Policy policy : entity.access().policiesOf(entity.mainTable())) {
      if (policy.masked() == null) {
        filter = "\nWHERE " + policy.expression();
      } else {
        masks.put(policy.masked().key(), policy.expression() + " AS ");
      }
    }
    String query =
        SqlFormat.clause(
                "SELECT",
                entity.columns().stream()
                    .map(column -> masks.getOrDefault(column.key(), "") + Quote.name(column.name()))
                    .toList())
            + "\nFROM "
            + placement.nameOf(entity.name()).sql()
            + filter;
    return new View(
        placement.nameOf(entity.securedView()),
        entity.columns().stream().map(Column::bare).toList(),
        false,
        Membership.inlined(query, placement.environment()),
        "What Databricks would show the current user of "
            + entity.name()
            + ". It protects nothing.",
        Marks.of(placement.model().lake()),
        List.of());
  }
}
