package dev.lakespec.compiler.internal.layout;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.diagnostic.Code;
import dev.lakespec.compiler.internal.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.model.FileOptions;
import dev.lakespec.compiler.internal.model.Key;
import dev.lakespec.compiler.internal.model.Model;
import dev.lakespec.compiler.internal.model.Policy;
import dev.lakespec.compiler.internal.model.Query;
import dev.lakespec.compiler.internal.model.Relation;
import dev.lakespec.compiler.internal.model.TableRead;
import dev.lakespec.compiler.internal.parse.Scanner;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.Generation;
import dev.lakespec.compiler.internal.sql.NormalSql;
import dev.lakespec.compiler.internal.syntax.KeySyntax;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.Setting;
import dev.lakespec.compiler.internal.text.Span;
import dev.lakespec.compiler.internal.text.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Finds what Unity Catalog, or a pipeline in it, would refuse. */
final class DatabricksCheck {
  private final Model model;
  private final Environment environment;
  private final List<Diagnostic> found = new ArrayList<>();

  /** The names of keys, which are unique in a schema. */
  private final Map<String, Span> keyNames = new HashMap<>();

  private DatabricksCheck(Model model, Environment environment) {
    this.model = model;
    this.environment = environment;
  }

  static List<Diagnostic> run(Model model, Environment environment) {
    DatabricksCheck check = new DatabricksCheck(model, environment);
    for (Entity entity : model.entities().values()) {
      entity.keys().stream()
          .filter(key -> GovernanceLayout.isDeclared(key, entity, model, environment))
          .forEach(key -> check.checkKey(key, entity));
      check.checkMasks(entity);
      check.checkFileOptions(entity);
      if (Placement.isInPipeline(entity, environment)) {
        check.checkDataset(entity);
      } else {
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
          "a schema has one key named `" + key.name() + "`",
          "rename it; the other is at " + other);
    }
    if (key.target() instanceof Relation.Own target) {
      List<String> referred = syntax.targetColumns().stream().map(Name::key).sorted().toList();
      if (requireNonNull(model.entities().get(target.table())).keys().stream()
          .noneMatch(
              each ->
                  each.syntax().kind() == KeySyntax.Kind.PRIMARY
                      && each.syntax().columns().stream()
                          .map(Name::key)
                          .sorted()
                          .toList()
                          .equals(referred))) {
        refuse(
            requireNonNull(syntax.target()).span(),
            "a foreign key refers to a primary key",
            "give `" + target + "` one on these columns, or use an ASSERTION");
      }
    } else if (syntax.kind() == KeySyntax.Kind.PRIMARY) {
      syntax.columns().stream()
          .filter(
              name ->
                  Column.find(entity.columns(), name.text()).filter(Column::nullable).isPresent())
          .forEach(
              name ->
                  refuse(
                      name.span(),
                      "the columns of a primary key are NOT NULL",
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
                      "no mask goes on a column that another is generated from",
                      "compute `" + column.name() + "` in the query"));
    }
  }

  /** Without the option, a footer would load as rows. */
  private void checkFileOptions(Entity entity) {
    for (Setting option : entity.storage().options()) {
      if (environment.target() == Environment.Target.DLT
          && option.key().value().equalsIgnoreCase(FileOptions.SKIP_FOOTER_ROWS)
          && !Template.fill(option.value().value(), environment.variables()).matches("0+")) {
        refuse(
            option.key().span(),
            "files are read by `read_files`, which cannot skip a footer",
            "remove the option and leave the footer out with WHERE, or use the target `databricks`");
      }
    }
  }

  private void checkDataset(Entity entity) {
    for (Entity.Field field : entity.fields()) {
      Generation generation = field.column().generation();
      String hint = "compute `" + field.column().name() + "` in the query";
      if (entity.kind() == Entity.Kind.RECOMPUTED
          && generation != null
          && !(generation instanceof Generation.Computed)) {
        refuse(
            field.span(),
            "this is a materialized view, which takes no identity or default column",
            hint);
      } else if (entity.loading().merge() != null && generation instanceof Generation.Identity) {
        refuse(
            field.span(), "this is the target of AUTO CDC, which takes no identity column", hint);
      }
    }
    for (TableRead read : entity.reads()) {
      if (read.stream()
          && model
              .entityBehind(read)
              .filter(source -> source.kind() == Entity.Kind.RECOMPUTED)
              .isPresent()) {
        refuse(
            read.span(),
            "`" + read.relation() + "` is a materialized view, which cannot be streamed",
            "remove STREAM, or stream from what it reads");
      }
    }
    Query query = entity.query();
    if (query != null && query.text().toLowerCase(Locale.ROOT).contains("pivot")) {
      Tokens sql = Scanner.tokens(query.text());
      if (IntStream.range(0, sql.size())
          .anyMatch(at -> sql.is(at, "pivot") && sql.is(sql.next(at), "("))) {
        refuse(
            query.span(),
            "a query takes no PIVOT",
            "aggregate with FILTER (WHERE ...) for each column");
      }
    }
  }

  private void refuse(Span span, String why, String hint) {
    found.add(Code.TARGET.at(span, "in the environment `" + environment.name() + "` " + why, hint));
  }
}
