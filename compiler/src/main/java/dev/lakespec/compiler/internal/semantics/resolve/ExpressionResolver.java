package dev.lakespec.compiler.internal.semantics.resolve;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.front.expand.Macros;
import dev.lakespec.compiler.internal.semantics.dialect.Dialect;
import dev.lakespec.compiler.internal.semantics.typing.TypedExpression;
import dev.lakespec.compiler.internal.semantics.typing.Typer;
import dev.lakespec.compiler.internal.sql.AuthoredSql;
import dev.lakespec.compiler.model.Constraint;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.compiler.model.Policy;
import dev.lakespec.compiler.syntax.ConstraintSyntax;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.Generation;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.Types;
import dev.lakespec.program.types.Widening;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Types conditions, defaults and generated columns, and checks the rules that apply to each kind of
 * expression.
 */
final class ExpressionResolver {
  private final Macros macros;
  private final Dialect dialect;
  private final Typer typer;
  private final DeltaExpressions delta;
  private final Report report;

  ExpressionResolver(
      Macros macros, Dialect dialect, Typer typer, DeltaExpressions delta, Report report) {
    this.dialect = dialect;
    this.delta = delta;
    this.macros = macros;
    this.typer = typer;
    this.report = report;
  }

  /** {@code sql} has the spelling that the model needs. */
  record Typed(Tokens sql, Tokens portable, TypedExpression expression) {
    /**
     * The form for an expression that Delta stores, and that every writer of the table must be able
     * to evaluate.
     */
    Typed forDelta() {
      return new Typed(portable, portable, expression);
    }
  }

  /**
   * Resolves the constraints, and returns those that have no error.
   *
   * @param queryOnly the query's columns that the table does not store; null if they are unknown
   *     because of an earlier error
   */
  List<Constraint> constraints(
      List<ConstraintSyntax> listed, List<Column> stored, @Nullable List<Column> queryOnly) {
    Map<String, Name> names = new HashMap<>();
    List<Constraint> constraints = new ArrayList<>();
    for (ConstraintSyntax syntax : listed) {
      Name other = names.putIfAbsent(syntax.name().key(), syntax.name());
      if (other != null) {
        report.add(
            Diagnostic.duplicate(
                "the constraint `" + other.text() + "`", other.span(), syntax.name().span()));
      }
      boolean check = syntax.action() == null;
      if (check || queryOnly != null) {
        List<Column> scope =
            check || queryOnly == null
                ? stored
                : Stream.concat(stored.stream(), queryOnly.stream()).toList();
        type(syntax.condition(), scope, "a condition")
            .filter(this::isCondition)
            .flatMap(
                typed ->
                    check
                        ? delta.check(syntax, typed.forDelta(), stored)
                        : Optional.of(
                            new Constraint(
                                syntax.name().text(),
                                syntax.name().span(),
                                typed.sql().text(),
                                syntax.action(),
                                typed.expression().columns(),
                                syntax.notes(),
                                false)))
            .ifPresent(constraints::add);
      }
    }
    return List.copyOf(constraints);
  }

  Optional<Merge.Deletion> deletion(Span text, List<Column> scope) {
    return type(text, scope, "a condition")
        .filter(this::isCondition)
        .map(typed -> new Merge.Deletion(typed.sql().text(), typed.expression().columns()));
  }

  Generation defaultValue(
      Span text, Column column, List<Column> columns, DeltaExpressions.Writer writer) {
    SqlType type = column.type();
    Optional<Typed> typed = type(text, columns, "a default").map(Typed::forDelta);
    typed.ifPresent(
        value -> {
          if (!value.expression().columns().isEmpty()) {
            report.add(
                Code.EXPRESSION.at(
                    text,
                    "a default cannot use other columns",
                    "write GENERATED ALWAYS AS (...) in place of DEFAULT"));
          } else if (!value.expression().inSpark().fitsAsDefault(type)) {
            report.add(
                Code.EXPRESSION.at(
                    text,
                    "this "
                        + value.expression().type().sql()
                        + " does not fit a column of type "
                        + type.sql(),
                    "give a value of that type"));
          } else {
            delta.checkDefault(value, column, writer);
          }
        });
    return new Generation.Default(typed.map(value -> value.sql().text()).orElse("NULL"));
  }

  /**
   * Resolves a generated column. Delta requires the expression to have exactly the column's type,
   * so an expression of a narrower type is cast.
   */
  Generation computed(
      Span text,
      Column column,
      List<Column> columns,
      Set<String> computed,
      DeltaExpressions.Writer writer) {
    SqlType type = column.type();
    Typed typed = type(text, columns, "a generated column").map(Typed::forDelta).orElse(null);
    if (typed == null) {
      return new Generation.Computed("NULL");
    }
    Span span = typed.sql().span();
    SqlType given = typed.expression().type();
    typed.expression().columns().stream()
        .filter(computed::contains)
        .findFirst()
        .ifPresent(
            other ->
                report.add(
                    Code.EXPRESSION.at(
                        span,
                        "a generated column cannot use the generated column `" + other + "`",
                        "repeat that column's expression here, or share it as a macro")));
    typed
        .expression()
        .inSpark()
        .notGeneratable()
        .ifPresentOrElse(
            function ->
                report.add(
                    Code.EXPRESSION.at(
                        span,
                        "Delta does not allow `" + function + "` in a generated column",
                        switch (function) {
                          case "nullif" -> "write `CASE WHEN a = b THEN NULL ELSE a END`";
                          case "between" -> "write `a >= low AND a <= high`";
                          default -> "compute the column in the entity's query instead";
                        })),
            () -> delta.checkGenerated(typed, column, writer));
    if (!Widening.isLossless(given, type) || (type.isText() && !type.equals(Types.STRING))) {
      report.add(
          Code.EXPRESSION.at(
              span,
              "this is " + given.sql() + ", and the column is " + type.sql(),
              "declare the column as "
                  + given.sql()
                  + (type.isText() ? "" : ", or CAST the expression")));
    }
    return new Generation.Computed(
        given.equals(type.bare())
            ? typed.sql().text()
            : "CAST(" + typed.sql().text() + " AS " + type.bare().sql() + ")");
  }

  /**
   * Types an expression that the compiler generated. If Spark rejects the expression, this returns
   * nothing and reports no error.
   */
  static Optional<TypedExpression> tryToType(Tokens sql, List<Column> scope) {
    return new Typer(List.of(), new Report()).expression(sql, scope, "it");
  }

  /**
   * Types an expression that a load evaluates. Its result must not depend on the user who runs the
   * load, so it may not test group membership.
   */
  Optional<Typed> type(Span text, List<Column> scope, String what) {
    Optional<Typed> typed = policy(text, scope, what);
    Tokens sql = typed.map(Typed::sql).orElse(new Tokens(List.of()));
    for (int at = 0; at < sql.size(); at++) {
      if (sql.is(sql.next(at), "(") && Policy.MEMBERSHIP.contains(sql.get(at).key())) {
        report.add(
            Code.EXPRESSION.at(
                sql.get(at).span(),
                what + " may not depend on the user's groups",
                "test groups in a MASK, a ROW FILTER or a view"));
        return Optional.empty();
      }
    }
    return typed;
  }

  /**
   * Types a deterministic expression that may test the reader's group membership, as a mask or a
   * row filter does.
   */
  Optional<Typed> policy(Span text, List<Column> scope, String what) {
    Optional<Typed> typed =
        macros
            .expand(AuthoredSql.expression(text))
            .flatMap(
                written ->
                    dialect
                        .portable(written, sql -> typer.probe(sql, scope, what))
                        .flatMap(
                            sql ->
                                typer
                                    .expression(sql, scope, what)
                                    .map(
                                        expression ->
                                            new Typed(
                                                dialect.spelling() == Dialect.Spelling.AS_WRITTEN
                                                    ? written
                                                    : sql,
                                                sql,
                                                expression))));
    if (typed.isPresent() && !typed.get().expression().isDeterministic()) {
      report.add(
          Code.EXPRESSION.at(
              typed.get().sql().span(),
              what + " may not be random",
              "compute the value in the entity's query instead"));
      return Optional.empty();
    }
    return typed;
  }

  boolean isCondition(Typed typed) {
    SqlType type = typed.expression().type();
    if (!type.equals(Types.BOOLEAN)) {
      report.add(
          Code.EXPRESSION.at(
              typed.sql().span(),
              "a condition is a BOOLEAN, and this is " + type.sql(),
              "compare it with something, or test it with IS NOT NULL"));
    }
    return type.equals(Types.BOOLEAN);
  }
}
