package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.catalyst.SqlErrors;
import dev.lakespec.compiler.internal.semantics.typing.TypedExpression;
import dev.lakespec.compiler.internal.sql.AuthoredSql;
import dev.lakespec.compiler.model.Constraint;
import dev.lakespec.compiler.syntax.ConstraintSyntax;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import dev.lakespec.program.types.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Holds the expressions that a table stores to what Delta can evaluate. Delta does not run them as
 * a query: it binds their names itself, and applies only two of the optimizer's rules.
 */
final class DeltaExpressions {
  private static final String USE_EXPECTATION = "use an expectation with ON VIOLATION FAIL UPDATE";

  /** Delta stores a CHECK with a space between its tokens, and does not know these as one. */
  private static final Map<String, String> TORN_APART =
      Map.of(
          "->",
          USE_EXPECTATION,
          "::",
          "write CAST(value AS type)",
          "=>",
          "pass the arguments by position",
          "<<",
          "use shiftleft()",
          ">>",
          "use shiftright()");

  private static final Pattern FLOAT_WITH_POINT =
      Pattern.compile("(?i)(?<![\\w.])(\\d+\\.\\d*|\\.\\d+)(e[-+]?\\d+)?f\\b");
  private static final Set<String> CLOCKS = Set.of("current_date", "current_timestamp");

  private final boolean openSource;
  private final Report report;

  /**
   * {@code openSource} is whether some environment runs open-source Delta. Its limits are not held
   * against a project that is only for Databricks.
   */
  DeltaExpressions(boolean openSource, Report report) {
    this.openSource = openSource;
    this.report = report;
  }

  /**
   * How the rows of a table are written.
   *
   * @param given the columns that its query gives, in lower case
   */
  record Writer(Set<String> given, boolean merges) {
    static final Writer UNKNOWN = new Writer(Set.of(), false);
  }

  /** The CHECK in a spelling that Delta evaluates as Spark would, or nothing if there is none. */
  Optional<Constraint> check(
      ConstraintSyntax syntax, ExpressionResolver.Typed typed, List<Column> columns) {
    if (!isStorable(typed.sql()) || (openSource && !isEvaluable(typed, columns))) {
      return Optional.empty();
    }
    Tokens sql = AuthoredSql.withPlainStrings(typed.sql());
    String condition = (openSource ? withClocksCalled(sql, columns) : sql).text();
    List<String> notes = syntax.notes();
    if (openSource && typed.expression().needsBranchInCheck()) {
      condition = "IF(true, " + condition + ", NULL)";
      notes =
          Lists.plus(notes, "Delta evaluates a nullif or BETWEEN inside another only within IF.");
    }
    return Optional.of(
        new Constraint(
            syntax.name().text(),
            syntax.name().span(),
            condition,
            null,
            typed.expression().columns(),
            notes,
            false));
  }

  void checkDefault(ExpressionResolver.Typed typed, Column column, Writer writer) {
    // Delta stores these, and fails only when a row needs the default.
    boolean neverEvaluated =
        writer.given().contains(column.key()) && typed.expression().sharesSubexpression();
    if (openSource && !neverEvaluated) {
      TypedExpression.faultOfDefault(typed.sql(), column)
          .ifPresent(
              fault ->
                  report.add(
                      Code.EXPRESSION.at(
                          typed.sql().span(),
                          "Spark cannot work out this default: " + fault,
                          "write the value itself, or compute the column in the entity's query")));
    }
  }

  /**
   * Delta compares a generated column with its expression if a writer gives it, as a merge does.
   */
  void checkGenerated(ExpressionResolver.Typed typed, Column column, Writer writer) {
    boolean compared = writer.merges() || writer.given().contains(column.key());
    String fault = null;
    if (column.type().kind() == TypeKind.VARIANT) {
      fault = "Delta cannot generate a VARIANT";
    } else if (compared && !column.type().isOrderable()) {
      fault = "Delta must compare this column with its expression, and cannot compare a MAP";
    } else if (compared && star(typed.sql()) >= 0) {
      fault = "Delta must compare this column with its expression, and cannot expand `*` there";
    } else if (writer.merges() && typed.expression().isNow()) {
      fault = "a merge evaluates `now()` twice, and Delta refuses the row when the times differ";
    }
    if (openSource && fault != null) {
      report.add(
          Code.EXPRESSION.at(
              typed.sql().span(), fault, "remove GENERATED, and compute the column in the query"));
    }
  }

  private boolean isEvaluable(ExpressionResolver.Typed typed, List<Column> columns) {
    Tokens sql = typed.sql();
    int errors = report.errorCount();
    typed
        .expression()
        .sessionFunction()
        .ifPresent(
            function ->
                report.add(
                    Code.EXPRESSION.at(
                        sql.span(),
                        "Delta cannot evaluate `" + function + "` in a CHECK",
                        USE_EXPECTATION)));
    int star = star(sql);
    if (star >= 0) {
      refuse(sql, star, star, "Delta cannot expand `*` in a CHECK", "list the columns or fields");
    }
    Matcher number = FLOAT_WITH_POINT.matcher(withoutQuoted(sql));
    if (number.find()) {
      refuse(
          sql,
          sql.indexAtCodePoint(number.start()),
          sql.indexAtCodePoint(number.end() - 1),
          "Delta cannot store the number `" + number.group() + "` in a CHECK",
          "write float(" + number.group().substring(0, number.group().length() - 1) + ")");
    }
    for (int at = 0; at < sql.size(); at++) {
      if (sql.isName(at) && !sql.is(sql.previous(at), ".")) {
        checkPath(sql, at, columns);
      }
    }
    return report.errorCount() == errors;
  }

  /** Delta follows a dotted name through structs only. */
  private void checkPath(Tokens sql, int first, List<Column> columns) {
    List<Column> level = columns;
    int last = sql.endOfDottedName(first);
    for (int at = first; at < last; at = sql.next(sql.next(at))) {
      SqlType type = Column.find(level, sql.get(at).key()).map(Column::type).orElse(null);
      if (type instanceof SqlType.StructOf struct) {
        level = struct.fields();
        continue;
      }
      if (type != null) {
        refuse(
            sql,
            first,
            last,
            "in a CHECK, Delta follows a `.` only into a struct",
            "write `"
                + sql.slice(first, at + 1).text()
                + "["
                + Quote.string(Quote.nameValue(sql.get(sql.next(sql.next(at))).text()))
                + "]`");
      }
      return;
    }
  }

  /** Without parentheses, Delta takes these for missing columns, and gives NULL. */
  private static Tokens withClocksCalled(Tokens sql, List<Column> columns) {
    List<Token> tokens = new ArrayList<>(sql.all());
    for (int at = 0; at < sql.size(); at++) {
      if (sql.isName(at)
          && CLOCKS.contains(sql.get(at).key())
          && !sql.is(sql.previous(at), ".")
          && !sql.is(sql.next(at), "(")
          && Column.find(columns, sql.get(at).key()).isEmpty()) {
        tokens.set(at, sql.get(at).withText(sql.get(at).text() + "()"));
      }
    }
    return new Tokens(tokens);
  }

  /** The first {@code *} that stands for columns, or -1. */
  private static int star(Tokens sql) {
    for (int at = 0; at < sql.size(); at++) {
      int before = sql.previous(at);
      if (sql.is(at, "*")
          && (sql.is(before, "(")
              || sql.is(before, ",")
              || (sql.is(before, ".") && sql.isName(sql.previous(before))))) {
        return at;
      }
    }
    return -1;
  }

  /** The text with a space for each code point of a string or of a name in backquotes. */
  private static String withoutQuoted(Tokens sql) {
    return sql.all().stream()
        .map(
            token ->
                token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.BACKQUOTED
                    ? " ".repeat(token.text().codePointCount(0, token.text().length()))
                    : token.text())
        .collect(joining());
  }

  private void refuse(Tokens sql, int first, int last, String message, String hint) {
    report.add(SqlErrors.at(Code.EXPRESSION, sql, new SqlErrors.Range(first, last), message, hint));
  }

  private boolean isStorable(Tokens sql) {
    int openTypes = 0;
    for (int at = 0; at + 1 < sql.size(); at++) {
      int before = sql.previous(at);
      if (sql.is(at, "<")
          && Stream.of("array", "map", "struct").anyMatch(type -> sql.is(before, type))) {
        openTypes++;
      } else if (sql.is(at, ">") && openTypes > 0) {
        openTypes--;
      } else if (sql.get(at).kind() == Token.Kind.SYMBOL) {
        String pair = sql.get(at).text() + sql.get(at + 1).text();
        if (TORN_APART.containsKey(pair)) {
          report.add(
              SqlErrors.at(
                  Code.EXPRESSION,
                  sql,
                  new SqlErrors.Range(at, at + 1),
                  "Delta cannot store `" + pair + "` in a CHECK",
                  TORN_APART.get(pair)));
          return false;
        }
      }
    }
    return true;
  }
}
