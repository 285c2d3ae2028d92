package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.catalyst.SqlErrors;
import dev.lakespec.compiler.internal.semantics.typing.SparkExpression;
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
 * Checks that Delta can evaluate the expressions that a table stores: CHECK constraints, defaults
 * and generated columns. Delta does not run them as a query. It resolves their names itself and
 * applies only two of the optimizer's rules, so some valid SQL fails there.
 */
final class DeltaExpressions {
  private static final String USE_EXPECTATION = "use an expectation with ON VIOLATION FAIL UPDATE";

  /**
   * The operators that a CHECK cannot contain, each with the hint for its diagnostic. Delta stores
   * a CHECK with a space between its tokens, and takes each of these operators for two tokens.
   */
  private static final Map<String, String> UNSTORABLE_OPERATORS =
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
  private static final Set<String> TIME_FUNCTIONS = Set.of("current_date", "current_timestamp");

  private final boolean openSource;
  private final Report report;

  /**
   * @param openSource whether any environment runs open-source Delta. The limits of open-source
   *     Delta do not apply to a project that runs only on Databricks.
   */
  DeltaExpressions(boolean openSource, Report report) {
    this.openSource = openSource;
    this.report = report;
  }

  /**
   * How the rows of a table are written.
   *
   * @param given the names of the columns that the entity's query returns, in lower case
   * @param merges whether the entity has {@code MERGE BY}
   */
  record Writer(Set<String> given, boolean merges) {
    static final Writer UNKNOWN = new Writer(Set.of(), false);
  }

  /**
   * The CHECK, rewritten if necessary so that Delta evaluates it as Spark would. If that is
   * impossible, this reports an error and returns nothing.
   */
  Optional<Constraint> check(
      ConstraintSyntax syntax, ExpressionResolver.Typed typed, List<Column> columns) {
    if (!isStorable(typed.sql()) || (openSource && !isEvaluable(typed, columns))) {
      return Optional.empty();
    }
    Tokens sql = AuthoredSql.withPlainStrings(typed.sql());
    String condition = (openSource ? withTimeFunctionsCalled(sql, columns) : sql).text();
    List<String> notes = syntax.notes();
    if (openSource && typed.expression().inSpark().needsBranchInCheck()) {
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
    // Delta accepts a default that contains nullif or BETWEEN, and fails only when a row needs the
    // default. No row needs it if the query supplies the column.
    boolean neverEvaluated =
        writer.given().contains(column.key()) && typed.expression().inSpark().sharesSubexpression();
    if (openSource && !neverEvaluated) {
      SparkExpression.faultOfDefault(typed.sql(), column)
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
   * Checks a generated column. If a write supplies a value for the column, as a merge always does,
   * Delta compares that value with the expression, and the comparison has limits of its own.
   */
  void checkGenerated(ExpressionResolver.Typed typed, Column column, Writer writer) {
    boolean compared = writer.merges() || writer.given().contains(column.key());
    String fault = null;
    if (column.type().kind() == TypeKind.VARIANT) {
      fault = "Delta cannot generate a VARIANT";
    } else if (compared && !column.type().isOrderable()) {
      fault = "Delta must compare this column with its expression, and cannot compare a MAP";
    } else if (compared && indexOfStar(typed.sql()) >= 0) {
      fault = "Delta must compare this column with its expression, and cannot expand `*` there";
    } else if (writer.merges() && typed.expression().inSpark().isNow()) {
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
        .inSpark()
        .sessionFunction()
        .ifPresent(
            function ->
                report.add(
                    Code.EXPRESSION.at(
                        sql.span(),
                        "Delta cannot evaluate `" + function + "` in a CHECK",
                        USE_EXPECTATION)));
    int star = indexOfStar(sql);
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

  /** Reports a dotted name that reaches into anything but a struct, which Delta cannot resolve. */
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

  /**
   * Adds {@code ()} after {@code current_date} and {@code current_timestamp}. Without the
   * parentheses, Delta takes them for missing columns and evaluates them as NULL.
   */
  private static Tokens withTimeFunctionsCalled(Tokens sql, List<Column> columns) {
    List<Token> tokens = new ArrayList<>(sql.all());
    for (int at = 0; at < sql.size(); at++) {
      if (sql.isName(at)
          && TIME_FUNCTIONS.contains(sql.get(at).key())
          && !sql.is(sql.previous(at), ".")
          && !sql.is(sql.next(at), "(")
          && Column.find(columns, sql.get(at).key()).isEmpty()) {
        tokens.set(at, sql.get(at).withText(sql.get(at).text() + "()"));
      }
    }
    return new Tokens(tokens);
  }

  /** The index of the first {@code *} that stands for columns, or -1 if there is none. */
  private static int indexOfStar(Tokens sql) {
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

  /** The text with strings and backquoted names blanked out, one space for each code point. */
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
        if (UNSTORABLE_OPERATORS.containsKey(pair)) {
          report.add(
              SqlErrors.at(
                  Code.EXPRESSION,
                  sql,
                  new SqlErrors.Range(at, at + 1),
                  "Delta cannot store `" + pair + "` in a CHECK",
                  UNSTORABLE_OPERATORS.get(pair)));
          return false;
        }
      }
    }
    return true;
  }
}
