package dev.lakespec.compiler.internal.sql;

import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Writes the queries that show why a condition does not hold: the sides of a comparison, or some
 * rows of a {@code NOT EXISTS}.
 */
public final class EvidenceSql {
  private static final Set<String> COMPARISONS =
      Set.of("=", "==", "<>", "!=", "<", "<=", ">", ">=", "<=>");

  private EvidenceSql() {}

  /**
   * One query for each part between {@code AND}s that has such a form. It has rows only if that
   * part does not hold.
   */
  public static List<Tokens> of(Tokens condition) {
    Tokens sql = condition.trimmed();
    int last = sql.size() - 1;
    if (sql.is(0, "(") && sql.closing(0) == last) {
      return Stream.of("select", "with", "from").anyMatch(word -> sql.is(sql.next(0), word))
          ? List.of()
          : of(sql.slice(1, last));
    }
    List<Integer> outer = outermost(sql);
    if (outer.stream().anyMatch(at -> sql.is(at, "or"))) {
      return List.of();
    }
    int between = -1;
    int and = -1;
    for (int at : outer) {
      if (sql.is(at, "between")) {
        between = at;
      } else if (sql.is(at, "and") && between >= 0 && and < between) {
        and = at;
      } else if (sql.is(at, "and")) {
        return Lists.concat(of(sql.slice(0, at)), of(sql.slice(at + 1, last + 1)));
      }
    }
    int open = sql.next(sql.next(0));
    if (sql.is(0, "not")
        && sql.is(sql.next(0), "exists")
        && sql.is(open, "(")
        && sql.closing(open) == last) {
      return List.of(fill("SELECT *\nFROM (\n  ?\n)\nLIMIT 5", sql.slice(open + 1, last)));
    }
    if (outer.stream().anyMatch(at -> sql.is(at, "not") || sql.is(at, "is"))) {
      return List.of();
    }
    return between >= 0 && and > between
        ? List.of(
            fill(
                "WITH sides AS (\n  SELECT\n    ? AS value,\n    ? AS lowest,\n    ? AS highest\n)\nSELECT * FROM sides WHERE (value BETWEEN lowest AND highest) IS NOT TRUE",
                sql.slice(0, between),
                sql.slice(between + 1, and),
                sql.slice(and + 1, last + 1)))
        : comparison(sql, outer);
  }

  /** The scanner gives an operator one character at a time. */
  private static List<Tokens> comparison(Tokens sql, List<Integer> outer) {
    List<Integer> symbols =
        outer.stream()
            .filter(
                at ->
                    sql.get(at).kind() == Token.Kind.SYMBOL && "<>=!".contains(sql.get(at).text()))
            .toList();
    String operator =
        symbols.isEmpty() ? "" : sql.slice(symbols.get(0), Lists.last(symbols) + 1).text();
    return COMPARISONS.contains(operator)
        ? List.of(
            fill(
                "WITH sides AS (\n  SELECT\n    ? AS left_side,\n    ? AS right_side\n)\nSELECT * FROM sides WHERE (left_side "
                    + operator
                    + " right_side) IS NOT TRUE",
                sql.slice(0, symbols.get(0)),
                sql.slice(Lists.last(symbols) + 1, sql.size())))
        : List.of();
  }

  /** The positions of the tokens that are in no brackets and no {@code CASE}. */
  private static List<Integer> outermost(Tokens sql) {
    List<Integer> outer = new ArrayList<>();
    int depth = 0;
    for (int at = sql.next(-1);
        at < sql.size();
        at = sql.next(sql.is(at, "(") ? sql.closing(at) : at)) {
      depth +=
          sql.is(at, "case") || sql.is(at, "[") ? 1 : sql.is(at, "end") || sql.is(at, "]") ? -1 : 0;
      if (depth == 0) {
        outer.add(at);
      }
    }
    return outer;
  }

  /** The template with one of the parts in place of each {@code ?}. */
  private static Tokens fill(String template, Tokens... parts) {
    List<Token> tokens = new ArrayList<>();
    String[] pieces = template.split("\\?", -1);
    for (int at = 0; at < pieces.length; at++) {
      tokens.addAll(AuthoredSql.standingAt(parts[0].span(), pieces[at]));
      if (at < parts.length) {
        String margin = pieces[at].substring(pieces[at].lastIndexOf('\n') + 1);
        tokens.addAll(Margins.indented(Margins.dedented(parts[at].trimmed()), margin).all());
      }
    }
    return new Tokens(tokens);
  }
}
