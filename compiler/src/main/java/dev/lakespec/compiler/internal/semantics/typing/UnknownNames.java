package dev.lakespec.compiler.internal.semantics.typing;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.catalyst.SqlErrors;
import dev.lakespec.compiler.internal.semantics.delta.DeltaColumns;
import dev.lakespec.compiler.internal.semantics.references.ReferenceFinder;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Suggestions;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Reports the unknown column or function that stopped the analyzer, and replaces it with NULL. The
 * analyzer can then run again and find further unknown names.
 */
final class UnknownNames {
  private final Collection<String> macros;

  private final Report report;
  private final Set<String> reported = new HashSet<>();

  UnknownNames(Collection<String> macros, Report report) {
    this.macros = macros;

    this.report = report;
  }

  /**
   * Reports the first call of an unknown function, and returns the SQL with NULL in place of that
   * call. Returns nothing if all functions are known.
   */
  Optional<Tokens> reportCall(LogicalPlan plan, Tokens sql, Collection<String> external) {
    return ReferenceFinder.unknownCalls(plan, sql, external).stream()
        .findFirst()
        .map(
            call -> {
              add(
                  List.of(call.name()),
                  SqlErrors.unknownFunction(call.name(), sql, call.range(), macros));
              return withNull(
                  sql, call.range().first(), sql.closing(sql.next(call.range().last())));
            });
  }

  /**
   * If the error is about an unknown column or field, reports it and returns the SQL with NULL in
   * place of the name. Returns nothing for any other error.
   */
  Optional<Tokens> report(Throwable error, Tokens sql) {
    String condition = SqlErrors.condition(error);
    int near = SqlErrors.rangeOf(error, sql).first();
    if (condition.equals("UNRESOLVED_USING_COLUMN_FOR_JOIN")) {
      List<String> name = parts(SqlErrors.parameter(error, "colName"));
      int using =
          IntStream.range(near, sql.size())
              .filter(at -> sql.is(at, "using"))
              .findFirst()
              .orElse(near);
      return SqlErrors.find(name, sql, using, false)
          .map(
              range -> {
                add(
                    name,
                    unknownColumn(name, SqlErrors.parameter(error, "suggestion"), sql, range));
                return withNull(sql, range.first(), range.last());
              });
    }
    if (condition.startsWith("UNRESOLVED_COLUMN")) {
      List<String> name = parts(SqlErrors.parameter(error, "objectName"));
      return SqlErrors.find(name, sql, near, false)
          .map(
              range -> {
                add(name, unknownColumn(name, SqlErrors.parameter(error, "proposal"), sql, range));
                return withNull(sql, range.first(), range.last());
              });
    }
    if (condition.equals("FIELD_NOT_FOUND")) {
      List<String> field = parts(SqlErrors.parameter(error, "fieldName"));
      List<String> fields = parts(SqlErrors.parameter(error, "fields"));
      for (int at = near; at < sql.size() && field.size() == 1; at++) {
        if (sql.isName(at)
            && sql.get(at).key().equals(Name.key(field.get(0)))
            && sql.is(sql.previous(at), ".")) {
          add(
              field,
              SqlErrors.at(
                  Code.UNKNOWN_COLUMN,
                  sql,
                  new SqlErrors.Range(at, at),
                  "the struct has no field `" + field.get(0) + "`",
                  Suggestions.didYouMean(
                      field.get(0), fields, "use " + Suggestions.oneOf(fields))));
          return Optional.of(withNull(sql, Math.min(near, at), at));
        }
      }
    }
    return Optional.empty();
  }

  private void add(List<String> name, Diagnostic diagnostic) {
    if (reported.add(Name.key(name.get(name.size() - 1)))) {
      report.add(diagnostic);
    }
  }

  private Diagnostic unknownColumn(
      List<String> name, String proposal, Tokens sql, SqlErrors.Range range) {
    String last = name.get(name.size() - 1);

    List<String> inScope = new ArrayList<>();
    List<String> qualified = new ArrayList<>();
    for (String candidate : proposal.split("(?<=`), (?=`)", -1)) {
      List<String> parts = parts(candidate);
      if (!parts.isEmpty()) {
        inScope.add(parts.get(parts.size() - 1));
        qualified.add(String.join(".", parts.subList(Math.max(0, parts.size() - 2), parts.size())));
      }
    }
    Optional<String> hidden =
        name.stream()
            .map(Name::key)
            .filter(Set.of(FileSource.METADATA, FileSource.RESCUED_DATA)::contains)
            .findFirst();
    String hint;
    if (hidden.isPresent()) {
      hint = "only a file set or a topic has `" + hidden.get() + "`, in the SELECT that reads it";
    } else if (Column.find(DeltaColumns.CHANGE_FEED, last).isPresent()) {
      hint = "only `STREAM x WITH (readChangeFeed = true)` and `table_changes` have it";
    } else if (inScope.isEmpty()) {
      hint = "no column is in scope here; text goes in single quotes";
    } else {
      hint =
          Suggestions.nearest(last, inScope)
              .map(
                  near ->
                      "did you mean `"
                          + (name.size() > 1 ? qualified.get(inScope.indexOf(near)) : near)
                          + "`?")
              .orElse(
                  "the nearest in scope: "
                      + Suggestions.oneOf(inScope.stream().distinct().toList()));
    }
    return SqlErrors.at(
        Code.UNKNOWN_COLUMN,
        sql,
        range,
        "there is no column `" + String.join(".", name) + "` here",
        hint);
  }

  /** Extracts the names from a list of backquoted names in one of Spark's messages. */
  private static List<String> parts(String quoted) {
    return SqlScanner.tokens(quoted).all().stream()
        .filter(Token::isName)
        .map(token -> Quote.nameValue(token.text()))
        .toList();
  }

  private static Tokens withNull(Tokens sql, int first, int last) {
    List<Token> tokens = new ArrayList<>(sql.all());
    tokens.subList(first + 1, last + 1).clear();
    tokens.set(first, sql.get(first).with(Token.Kind.WORD, " NULL "));
    return new Tokens(tokens);
  }
}
