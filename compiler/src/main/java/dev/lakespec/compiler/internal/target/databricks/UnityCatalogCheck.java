package dev.lakespec.compiler.internal.target.databricks;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.objects.GovernanceBuilder;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Key;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Policy;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.compiler.syntax.KeySyntax;
import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds what Unity Catalog would refuse. */
final class UnityCatalogCheck {
  private final Model model;
  private final Environment environment;
  private final List<Diagnostic> found = new ArrayList<>();

  /**
   * Where each key is declared, by its layer and name. Unity Catalog requires the name of a key to
   * be unique in its schema.
   */
  private final Map<String, Span> keyNames = new HashMap<>();

  private UnityCatalogCheck(Model model, Environment environment) {
    this.model = model;
    this.environment = environment;
  }

  static List<Diagnostic> run(Model model, Environment environment) {
    UnityCatalogCheck check = new UnityCatalogCheck(model, environment);
    for (Entity entity : model.entities().values()) {
      entity.keys().stream()
          .filter(key -> GovernanceBuilder.isDeclared(key, entity, model, environment))
          .forEach(key -> check.checkKey(key, entity));
      check.checkMasks(entity);
      entity.reads().stream()
          .filter(
              read ->
                  read.mode() == TableRead.Mode.TABLE_CHANGES
                      && model.entityBehind(read).filter(Entity::isProtected).isPresent())
          .forEach(
              read ->
                  check.refuse(
                      read.span(),
                      "a table with a mask or a row filter shows no earlier versions",
                      "read the changes of a table that has none"));
      if (!environment.isInPipeline(entity)) {
        entity.storage().bloomFilter().stream()
            .limit(1)
            .forEach(
                column ->
                    check.found.add(
                        Code.DEPRECATED.at(
                            column.span(),
                            "Databricks has deprecated bloom filter indexes",
                            "use CLUSTER BY")));
      }
    }
    return check.found;
  }

  private void checkKey(Key key, Entity entity) {
    KeySyntax syntax = key.syntax();
    Span other =
        keyNames.putIfAbsent(entity.name().layer() + "." + Name.key(key.name()), syntax.keywords());
    if (other != null) {
      refuse(
          syntax.keywords(),
          "a schema can have only one key named `" + key.name() + "`",
          "rename it; the other is at " + other);
    }
    if (key.target() instanceof Relation.Own target) {
      List<String> referred = syntax.targetColumns().stream().map(Name::key).sorted().toList();
      if (requireNonNull(model.entities().get(target.table())).keys().stream()
          .noneMatch(
              each ->
                  each.syntax().kind() == KeyKind.PRIMARY
                      && each.syntax().columns().stream()
                          .map(Name::key)
                          .sorted()
                          .toList()
                          .equals(referred))) {
        refuse(
            requireNonNull(syntax.target()).span(),
            "a foreign key must refer to a primary key",
            "give `" + target + "` one on these columns, or use an ASSERTION");
      }
    } else if (syntax.kind() == KeyKind.PRIMARY) {
      syntax.columns().stream()
          .filter(
              name ->
                  Column.find(entity.columns(), name.text()).filter(Column::nullable).isPresent())
          .forEach(
              name ->
                  refuse(
                      name.span(),
                      "the columns of a primary key must be NOT NULL",
                      "list `"
                          + name.text()
                          + "` with NOT NULL, or write UNIQUE, which is only audited"));
    }
  }

  private void checkMasks(Entity entity) {
    for (Policy policy : entity.access().policiesOf(entity.mainTable())) {
      Column masked = policy.masked();
      entity.columns().stream()
          .filter(
              column ->
                  masked != null
                      && column.generation() instanceof Generation.Computed computed
                      && NormalSql.namesIn(computed.expression()).contains(masked.key()))
          .findFirst()
          .ifPresent(
              column ->
                  refuse(
                      policy.span(),
                      "a column cannot be masked if another column is generated from it",
                      "compute `" + column.name() + "` in the query"));
    }
  }

  private void refuse(Span span, String why, String hint) {
    found.add(Code.TARGET.at(span, "in the environment `" + environment.name() + "` " + why, hint));
  }
}
