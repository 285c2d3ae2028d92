package dev.lakespec.compiler.internal.semantics.resolve;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.front.expand.Macros;
import dev.lakespec.compiler.internal.semantics.typing.TypedExpression;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Policy;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.ColumnSyntax;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import dev.lakespec.program.types.Widening;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Types an entity's masks and row filter, and adapts them to each of the entity's tables. */
final class PolicyResolver {
  private final ExpressionResolver expressions;
  private final Entity entity;
  private final Report report;

  /** A mask or row filter as the author wrote it. {@code masked} is null for the row filter. */
  private record Written(@Nullable Column masked, ExpressionResolver.Typed typed, Span span) {}

  PolicyResolver(ExpressionResolver expressions, Entity entity, Report report) {
    this.expressions = expressions;
    this.entity = entity;
    this.report = report;
  }

  Map<EntityName, List<Policy>> resolve(Statement.Entity syntax) {
    List<Written> written = new ArrayList<>();
    for (ColumnSyntax listed : syntax.columns()) {
      listed
          .options()
          .get(Clause.MASK)
          .flatMap(
              text -> mask(Column.find(entity.columns(), listed.name().text()).orElseThrow(), text))
          .ifPresent(written::add);
    }
    syntax
        .clauses()
        .get(Clause.ROW_FILTER)
        .flatMap(
            text ->
                expressions
                    .policy(text, entity.columns(), "a row filter")
                    .filter(expressions::isCondition))
        .ifPresent(typed -> written.add(new Written(null, typed, typed.sql().span())));
    Map<EntityName, List<Policy>> policies = new LinkedHashMap<>();
    for (EntityName table : written.isEmpty() ? List.<EntityName>of() : entity.tables()) {
      List<Column> columns = entity.columnsOf(table);
      policies.put(
          table,
          written.stream()
              .filter(
                  each ->
                      each.masked() == null
                          || Column.find(columns, each.masked().name()).isPresent())
              .map(each -> adapted(each, columns))
              .toList());
    }
    return Collections.unmodifiableMap(policies);
  }

  private Optional<Written> mask(Column column, Span text) {
    ExpressionResolver.Typed typed =
        expressions.policy(text, entity.columns(), "a mask").orElse(null);
    if (typed != null && !Widening.isLossless(typed.expression().type(), column.type().bare())) {
      report.add(
          Code.EXPRESSION.at(
              typed.sql().span(),
              "this mask is "
                  + typed.expression().type().sql()
                  + ", and `"
                  + column.name()
                  + "` is "
                  + column.type().bare().sql(),
              "give a value of the column's type, or NULL"));
      return Optional.empty();
    }
    return Optional.ofNullable(typed).map(found -> new Written(column, found, found.sql().span()));
  }

  /**
   * Adapts a mask or row filter to a table with the given columns. A companion table can differ
   * from the entity's own table: an error table holds values as they were before conversion, and
   * both the error table and the events table lack the columns that Delta fills in.
   */
  private Policy adapted(Written policy, List<Column> columns) {
    Column masked =
        policy.masked() == null
            ? null
            : Column.find(columns, policy.masked().name()).orElseThrow().bare();
    Map<String, Tokens> values = replacementsFor(policy.typed().expression().columns(), columns);
    if (masked != null && values.containsKey(masked.key())) {
      // A user who may see the column should also see a value that failed to convert. So first try
      // the mask on the unconverted value.
      Map<String, Tokens> others = new HashMap<>(values);
      others.remove(masked.key());
      Tokens asGiven = Macros.substitute(policy.typed().sql(), others);
      if (ExpressionResolver.tryToType(asGiven, columns)
          .filter(
              typed -> typed.type().equals(masked.type()) && !typed.inSpark().casts(masked.name()))
          .isPresent()) {
        return policy(masked, asGiven.text(), columns, policy.span());
      }
    }
    String sql = Macros.substitute(policy.typed().sql(), values).text();
    if (masked != null && !masked.type().equals(policy.typed().expression().type())) {
      boolean safe =
          Widening.isLossless(policy.typed().expression().type(), masked.type())
              || masked.type().isText();
      sql = (safe ? "CAST(" : "try_cast(") + sql + " AS " + masked.type().sql() + ")";
      if (ExpressionResolver.tryToType(SqlScanner.tokens(sql), columns).isEmpty()) {
        sql = "CAST(NULL AS " + masked.type().sql() + ")";
      }
    }
    return policy(masked, sql, columns, policy.span());
  }

  /**
   * Replacement SQL for each of the entity's columns in {@code keys} that is missing from {@code
   * columns}, or has another type there.
   */
  private Map<String, Tokens> replacementsFor(Set<String> keys, List<Column> columns) {
    Map<String, Tokens> values = new HashMap<>();
    for (Column column : entity.columns()) {
      Column there =
          keys.contains(column.key()) ? Column.find(columns, column.name()).orElse(null) : column;
      String type = " AS " + column.type().bare().sql() + ")";
      if (there == null && column.generation() instanceof Generation.Computed computed) {
        Set<String> used = new HashSet<>(NormalSql.namesIn(computed.expression()));
        used.removeIf(
            key ->
                Column.find(entity.columns(), key)
                    .filter(each -> each.generation() instanceof Generation.Computed)
                    .isPresent());
        values.put(
            column.key(),
            Macros.substitute(
                SqlScanner.tokens(computed.expression()), replacementsFor(used, columns)));
      } else if (there == null) {
        values.put(
            column.key(),
            SqlScanner.tokens(
                "CAST("
                    + (column.generation() instanceof Generation.Default value
                        ? value.expression()
                        : "NULL")
                    + type));
      } else if (!there.type().bare().equals(column.type().bare())) {
        values.put(
            column.key(),
            SqlScanner.tokens(
                entity
                    .loading()
                    .conversions()
                    .getOrDefault(column.key(), "CAST(" + Quote.name(column.name()) + type)));
      }
    }
    return values;
  }

  private static Policy policy(
      @Nullable Column masked, String sql, List<Column> columns, Span span) {
    Set<String> used =
        ExpressionResolver.tryToType(SqlScanner.tokens(sql), columns)
            .map(TypedExpression::columns)
            .orElseGet(() -> NormalSql.namesIn(sql));
    return new Policy(
        masked,
        sql,
        columns.stream()
            .map(Column::bare)
            .filter(column -> used.contains(column.key()) && !column.equals(masked))
            .toList(),
        span);
  }
}
