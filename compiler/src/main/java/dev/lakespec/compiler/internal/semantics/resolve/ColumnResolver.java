package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.plain.PlainTypes;
import dev.lakespec.compiler.internal.semantics.typing.SparkTypes;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.Clauses;
import dev.lakespec.compiler.syntax.ColumnSyntax;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.compiler.syntax.TypeSyntax;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Resolves the types, defaults and generation expressions of an entity's listed columns. */
final class ColumnResolver {
  private final ExpressionResolver expressions;
  private final Report report;

  ColumnResolver(ExpressionResolver expressions, Report report) {
    this.expressions = expressions;
    this.report = report;
  }

  /** The resolved columns. The list is empty if any column has a duplicate name or a wrong type. */
  List<Entity.Field> resolve(List<ColumnSyntax> listed) {
    return resolve(listed, DeltaExpressions.Writer.UNKNOWN);
  }

  List<Entity.Field> resolve(List<ColumnSyntax> listed, DeltaExpressions.Writer writer) {
    int errors = report.errorCount();
    List<Column> columns = columns(listed, false);
    if (report.errorCount() > errors) {
      return List.of();
    }
    Set<String> computed =
        listed.stream()
            .filter(column -> column.options().has(Clause.GENERATED))
            .map(column -> column.name().key())
            .collect(toSet());
    List<Entity.Field> fields = new ArrayList<>();
    for (int at = 0; at < listed.size(); at++) {
      ColumnSyntax syntax = listed.get(at);
      Column column = columns.get(at);
      fields.add(
          new Entity.Field(
              column.withGeneration(generation(syntax, column, columns, computed, writer)),
              syntax.name().span(),
              syntax.notes()));
    }
    return List.copyOf(fields);
  }

  static boolean checkDistinct(List<ColumnSyntax> listed, Report report) {
    Map<String, Name> seen = new HashMap<>();
    for (ColumnSyntax column : listed) {
      Name other = seen.putIfAbsent(column.name().key(), column.name());
      if (other != null) {
        report.add(
            Diagnostic.duplicate(
                "the column `" + column.name().text() + "`", other.span(), column.name().span()));
      }
    }
    return seen.size() == listed.size();
  }

  private List<Column> columns(List<ColumnSyntax> listed, boolean inCollection) {
    checkDistinct(listed, report);
    List<Column> columns = new ArrayList<>();
    for (ColumnSyntax column : listed) {
      Clauses options = column.options();
      if (inCollection && options.has(Clause.NOT_NULL)) {
        report.add(
            Code.COLUMN.at(
                options.spanOf(Clause.NOT_NULL),
                "Delta cannot enforce NOT NULL inside an array or a map",
                "remove it, and use an expectation with `forall` instead"));
      }
      columns.add(
          new Column(
              column.name().text(),
              type(requireNonNull(column.type()), inCollection),
              !options.has(Clause.NOT_NULL) && !options.has(Clause.PRIMARY_KEY),
              options.comment(),
              null));
    }
    return List.copyOf(columns);
  }

  SqlType type(TypeSyntax syntax, boolean inCollection) {
    if (syntax instanceof TypeSyntax.Given given) {
      return given.type();
    }
    if (syntax instanceof TypeSyntax.ArrayOf array) {
      return new SqlType.ArrayOf(type(array.element(), true));
    }
    if (syntax instanceof TypeSyntax.MapOf map) {
      return new SqlType.MapOf(type(map.key(), true), type(map.value(), true));
    }
    if (syntax instanceof TypeSyntax.StructOf struct) {
      return new SqlType.StructOf(columns(struct.fields(), inCollection));
    }
    String text = ((TypeSyntax.Simple) syntax).text();
    return PlainTypes.parse(text)
        .or(() -> SparkTypes.parse(text, syntax.span(), report))
        .orElse(Types.VOID);
  }

  private @Nullable Generation generation(
      ColumnSyntax syntax,
      Column column,
      List<Column> columns,
      Set<String> computed,
      DeltaExpressions.Writer writer) {
    Clauses options = syntax.options();
    return options
        .get(Clause.IDENTITY)
        .map(identity -> identity(identity, syntax, column.type()))
        .or(
            () ->
                options
                    .get(Clause.GENERATED)
                    .map(sql -> expressions.computed(sql, column, columns, computed, writer)))
        .or(
            () ->
                options
                    .get(Clause.DEFAULT)
                    .map(sql -> expressions.defaultValue(sql, column, columns, writer)))
        .orElse(null);
  }

  private Generation identity(Clause.Identity identity, ColumnSyntax syntax, SqlType type) {
    if (!type.equals(Types.BIGINT)) {
      report.add(
          Code.COLUMN.at(
              requireNonNull(syntax.type()).span(),
              "an identity column is a BIGINT, not " + type.sql(),
              "change the type to BIGINT"));
    }
    long step = number(identity.step());
    if (step == 0) {
      report.add(
          Code.INVALID_VALUE.at(
              requireNonNull(identity.step()).span(),
              "an identity cannot grow by 0",
              "use 1, or leave INCREMENT BY out"));
    }
    return new Generation.Identity(identity.always(), number(identity.start()), step);
  }

  private long number(@Nullable Literal literal) {
    if (literal == null) {
      return 1;
    }
    try {
      return Long.parseLong(literal.value());
    } catch (NumberFormatException tooLarge) {
      report.add(
          Code.INVALID_VALUE.at(
              literal.span(), "this number does not fit a BIGINT", "use a smaller one"));
      return 1;
    }
  }
}
