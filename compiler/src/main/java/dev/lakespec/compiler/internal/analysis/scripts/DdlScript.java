package dev.lakespec.compiler.internal.analysis.scripts;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.analysis.Catalyst;
import dev.lakespec.compiler.internal.analysis.typing.SparkTypes;
import dev.lakespec.compiler.internal.catalog.Hints;
import dev.lakespec.compiler.internal.catalog.ObjectName;
import dev.lakespec.compiler.internal.catalog.Remarks;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.delta.DeltaProperty;
import dev.lakespec.compiler.internal.diagnostic.Report;
import dev.lakespec.compiler.internal.parse.Scanner;
import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.Generation;
import dev.lakespec.compiler.internal.sql.Scripts;
import dev.lakespec.compiler.internal.text.Lists;
import dev.lakespec.compiler.internal.text.Location;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.text.SourceFile;
import dev.lakespec.compiler.internal.text.Span;
import dev.lakespec.compiler.internal.text.Token;
import dev.lakespec.compiler.internal.text.Tokens;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTable;
import org.apache.spark.sql.catalyst.expressions.CheckConstraint;
import org.apache.spark.sql.catalyst.expressions.TableConstraint;
import org.apache.spark.sql.catalyst.plans.logical.AddCheckConstraint;
import org.apache.spark.sql.catalyst.plans.logical.ColumnDefinition;
import org.apache.spark.sql.catalyst.plans.logical.CommentOnTable;
import org.apache.spark.sql.catalyst.plans.logical.CreateTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTable;
import org.apache.spark.sql.catalyst.plans.logical.SetTableProperties;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedTableSpec;
import org.apache.spark.sql.catalyst.plans.logical.V2CreateTableAsSelectPlan;
import org.apache.spark.sql.connector.expressions.ClusterByTransform;
import org.apache.spark.sql.connector.expressions.IdentityTransform;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.Transform;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** The Delta tables of {@code CREATE TABLE} scripts. Whatever it leaves out, it says. */
public final class DdlScript {
  private final Map<ObjectName, Table> tables = new LinkedHashMap<>();
  private final Report report;
  private final Consumer<String> notes;
  private String schema = "imported";

  public DdlScript(Report report, Consumer<String> notes) {
    this.report = report;
    this.notes = notes;
  }

  /** Named {@code schema.table}, without a catalog. */
  public List<Table> tables() {
    return List.copyOf(tables.values());
  }

  public void read(SourceFile file) {
    schema = "imported";
    for (Tokens statement :
        Scripts.statements(Scanner.tokens(new Span(file, 0, file.text().length())))) {
      List<Token> code = statement.code();
      String head =
          code.stream().limit(6).map(token -> Name.key(token.text())).collect(joining(" "));
      if (head.matches("use (?!catalog ).*")) {
        schema = Lists.last(code).key();
      } else if (head.matches(
          "(create (or replace )?(external )?|replace |alter )table .*|comment on table .*")) {
        Catalyst.parseStatement(statement, report).ifPresent(plan -> take(plan, statement));
      } else if (!head.matches("(use|set|drop|create (schema|database|catalog)) .*")) {
        leaveOut(statement, "it defines no table");
      }
    }
  }

  private void take(LogicalPlan plan, Tokens sql) {
    if (plan instanceof CreateTable create) {
      define(
          create.name(),
          create.columns(),
          create.partitioning(),
          (UnresolvedTableSpec) create.tableSpec(),
          sql);
    } else if (plan instanceof ReplaceTable replace) {
      define(
          replace.name(),
          replace.columns(),
          replace.partitioning(),
          (UnresolvedTableSpec) replace.tableSpec(),
          sql);
    } else {
      Table table =
          Catalyst.everythingIn(plan).stream()
              .map(
                  node ->
                      node instanceof UnresolvedTable named
                          ? named.multipartIdentifier()
                          : node instanceof UnresolvedRelation named
                              ? named.multipartIdentifier()
                              : null)
              .filter(Objects::nonNull)
              .map(parts -> tables.get(nameOf(parts)))
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(null);
      if (table != null && plan instanceof AddCheckConstraint add) {
        addCheck(table.checks(), add.checkConstraint());
      } else if (table != null && plan instanceof SetTableProperties set) {
        tables.put(table.name(), table.with(canonical(set.properties()), List.of()));
      } else if (table != null && plan instanceof CommentOnTable comment) {
        tables.put(
            table.name(),
            new Table(
                table.name(),
                table.columns(),
                table.partitionedBy(),
                table.clusterBy(),
                table.location(),
                comment.comment(),
                table.properties(),
                table.checks(),
                table.remarks(),
                Hints.NONE,
                true));
      } else {
        leaveOut(
            sql,
            plan instanceof V2CreateTableAsSelectPlan
                ? "its columns come from a query; import the table itself"
                : "add what it changes to the spec yourself");
      }
    }
  }

  private void define(
      LogicalPlan identifier,
      Seq<ColumnDefinition> columns,
      Seq<Transform> arrangement,
      UnresolvedTableSpec spec,
      Tokens sql) {
    ObjectName name = nameOf(((UnresolvedIdentifier) identifier).nameParts());
    if (spec.serde().isDefined()
        || (spec.provider().isDefined() && !spec.provider().get().equalsIgnoreCase("delta"))
        || columns.isEmpty()) {
      leaveOut(
          sql,
          columns.isEmpty()
              ? "it lists no columns; import the table's folder"
              : "it is not a Delta table");
      return;
    }
    List<String> remarks =
        sql.all().stream()
            .takeWhile(token -> !token.isCode())
            .filter(Token::isLineComment)
            .map(token -> token.text().replaceFirst("^-- ?", ""))
            .collect(Collectors.toCollection(ArrayList::new));
    List<String> partitions = new ArrayList<>();
    List<List<String>> clustering = new ArrayList<>();
    for (Transform transform : Catalyst.list(arrangement)) {
      if (transform instanceof ClusterByTransform cluster) {
        Catalyst.list(cluster.columnNames()).stream()
            .map(NamedReference::fieldNames)
            .map(List::of)
            .forEach(clustering::add);
      } else if (transform instanceof IdentityTransform column) {
        partitions.add(column.ref().fieldNames()[0]);
      } else {
        remarks.add(leftOut(name, transform.describe()));
      }
    }
    Map<String, String> properties = canonical(spec.properties());
    Map<String, String> checks = new LinkedHashMap<>();
    properties.forEach(
        (key, value) -> {
          if (key.startsWith(DeltaProperty.CONSTRAINT_PREFIX)) {
            checks.put(Name.key(key.substring(DeltaProperty.CONSTRAINT_PREFIX.length())), value);
          } else if (key.startsWith("delta.")
              && !DeltaProperty.isProtocol(key)
              && DeltaProperty.find(key).isEmpty()) {
            remarks.add(leftOut(name, "the property " + key));
          }
        });
    for (TableConstraint constraint : Catalyst.list(spec.constraints())) {
      if (constraint instanceof CheckConstraint check) {
        addCheck(checks, check);
      } else {
        remarks.add(leftOut(name, "a key, " + constraint.name()));
      }
    }
    tables.put(
        name,
        new Table(
            name,
            Catalyst.list(columns).stream().map(DdlScript::column).toList(),
            partitions,
            clustering,
            spec.location().isDefined() ? Location.of(spec.location().get()) : null,
            orNull(spec.comment()),
            properties,
            checks,
            new Remarks(remarks, Map.of(), Map.of(), Set.of()),
            Hints.NONE,
            true));
  }

  private static Column column(ColumnDefinition column) {
    Generation generation = null;
    if (column.identityColumnSpec().isDefined()) {
      var identity = column.identityColumnSpec().get();
      generation =
          new Generation.Identity(
              !identity.isAllowExplicitInsert(), identity.getStart(), identity.getStep());
    } else if (column.generationExpression().isDefined()) {
      generation = new Generation.Computed(column.generationExpression().get());
    } else if (column.defaultValue().isDefined()) {
      generation = new Generation.Default(column.defaultValue().get().originalSQL());
    }
    return new Column(
        column.name(),
        SparkTypes.fromSpark(column.dataType()),
        column.nullable(),
        orNull(column.comment()),
        generation);
  }

  private static void addCheck(Map<String, String> checks, CheckConstraint check) {
    checks.put(
        check.userProvidedName() == null
            ? "check_" + (checks.size() + 1)
            : Name.key(check.userProvidedName()),
        check.condition());
  }

  private static Map<String, String> canonical(scala.collection.Map<String, String> properties) {
    Map<String, String> canonical = new TreeMap<>();
    CollectionConverters.asJava(properties)
        .forEach((key, value) -> canonical.put(DeltaProperty.canonical(key), value));
    return canonical;
  }

  private ObjectName nameOf(Seq<String> name) {
    List<String> parts = Catalyst.list(name);
    boolean isPath = parts.size() == 2 && parts.get(0).equalsIgnoreCase("delta");
    return new ObjectName(
        List.of(
            Name.key(parts.size() == 1 || isPath ? schema : parts.get(parts.size() - 2)),
            Name.key(Lists.last(parts).replaceFirst(".*/(?=.)", ""))));
  }

  private String leftOut(ObjectName table, String what) {
    notes.accept(table + ": left out " + what);
    return "Left out: " + what;
  }

  private void leaveOut(Tokens statement, String reason) {
    notes.accept(statement.span() + ": this statement is left out: " + reason);
  }

  private static @Nullable String orNull(Option<String> text) {
    return text.isDefined() && !text.get().isEmpty() ? text.get() : null;
  }
}
