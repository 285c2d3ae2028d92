package dev.lakespec.compiler.internal.semantics.dialect;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds where the parts of an expression start and end, in SQL that Spark's parser cannot read yet.
 */
final class Operands {
  /** The keywords that an operand follows. */
  private static final Set<String> BEFORE_AN_OPERAND =
      Set.of(
          "select",
          "distinct",
          "all",
          "where",
          "having",
          "qualify",
          "on",
          "by",
          "and",
          "or",
          "not",
          "when",
          "then",
          "else",
          "case",
          "between",
          "like",
          "ilike",
          "rlike",
          "regexp",
          "div",
          "from",
          "in",
          "for",
          "both",
          "leading",
          "trailing",
          "placing");

  /** The keywords that a name follows which is not a column. */
  private static final Set<String> BEFORE_ANOTHER_NAME =
      Set.of(
          "as", "is", "over", "collate", "join", "stream", "table", "view", "window", "with",
          "limit", "offset");

  /** The words after which a keyword such as {@code ORDER} or {@code CURRENT} is not a column. */
  private static final Set<String> AFTER_A_KEYWORD = Set.of("by", "row", "preceding", "following");

  private static final Set<String> COMPLEX_TYPES = Set.of("array", "map", "struct");

  private Operands() {}

  /**
   * The word at {@code at} in lower case, or an empty string if that is not a word or is part of a
   * dotted name.
   */
  static String wordAt(Tokens sql, int at) {
    return sql.isName(at) && sql.get(at).kind() == Token.Kind.WORD && !continuesName(sql, at)
        ? Name.key(sql.get(at).text())
        : "";
  }

  private static boolean continuesName(Tokens sql, int at) {
    return sql.is(sql.previous(at), ".") || sql.is(sql.previous(at), ":");
  }

  /** Whether an operand can end with this token. */
  static boolean endsAt(Tokens sql, int at) {
    if (at < 0) {
      return false;
    }
    String word = wordAt(sql, at);
    return sql.get(at).kind() == Token.Kind.SYMBOL
        ? sql.is(at, ")") || sql.is(at, "]")
        : !BEFORE_AN_OPERAND.contains(word) && !BEFORE_ANOTHER_NAME.contains(word);
  }

  /** Whether an operand can start at this token, judging by the token before it. */
  static boolean startsAt(Tokens sql, int at) {
    int before = sql.previous(at);
    return before < 0
        || (!continuesName(sql, at)
            && !endsAt(sql, before)
            && !BEFORE_ANOTHER_NAME.contains(wordAt(sql, before)));
  }

  /** Whether the name of a column can start at this token. */
  static boolean isColumn(Tokens sql, int at) {
    if (!sql.isName(at) || !startsAt(sql, at) || !endsAt(sql, at)) {
      return false;
    }
    int after = sql.next(sql.endOfDottedName(at));
    boolean isUnit =
        sql.is(sql.previous(at), "(") && sql.is(sql.previous(sql.previous(at)), "extract");
    boolean isLiteral =
        after < sql.size()
            && (sql.get(after).kind() == Token.Kind.STRING
                || sql.get(after).kind() == Token.Kind.NUMBER);
    boolean namesArgument = sql.is(after, "=") && sql.is(after + 1, ">");
    return !(isUnit
        || isLiteral
        || namesArgument
        || sql.is(after, "(")
        || AFTER_A_KEYWORD.contains(wordAt(sql, after)));
  }

  /** Whether this token is the unqualified name in a call of a function. */
  static boolean isCall(Tokens sql, int at) {
    return sql.isName(at) && sql.is(sql.next(at), "(") && startsAt(sql, at) && endsAt(sql, at);
  }

  /**
   * The last token of the call that starts at {@code name}, with a {@code FILTER}, {@code WITHIN
   * GROUP} or {@code IGNORE NULLS}, but without a window.
   */
  static int endOfCall(Tokens sql, int name) {
    int last = sql.closing(sql.next(name));
    while (true) {
      int word = sql.next(last);
      int second = sql.next(word);
      if (sql.is(word, "filter") && sql.is(second, "(")) {
        last = sql.closing(second);
      } else if (sql.is(word, "within") && sql.is(second, "group")) {
        last = sql.closing(sql.next(second));
      } else if ((sql.is(word, "ignore") || sql.is(word, "respect")) && sql.is(second, "nulls")) {
        last = second;
      } else {
        return last;
      }
    }
  }

  /** Whether a query in parentheses starts at this token. */
  static boolean isSubquery(Tokens sql, int open) {
    return sql.is(open, "(")
        && Stream.of("select", "with", "values", "from")
            .anyMatch(word -> sql.is(sql.next(open), word));
  }

  /**
   * The last token of the group that starts at {@code at}: parentheses, brackets, or a type such as
   * {@code MAP<INT, INT>}. Any other token is a group by itself.
   */
  static int endOfGroup(Tokens sql, int at) {
    if (sql.is(at, "(")) {
      return sql.closing(at);
    }
    if (sql.is(at, "[")) {
      return matching(sql, at, "[", "]", 1);
    }
    return COMPLEX_TYPES.contains(sql.isName(at) ? sql.get(at).key() : "")
            && sql.is(sql.next(at), "<")
        ? Math.max(at, matching(sql, sql.next(at), "<", ">", 1, at))
        : at;
  }

  /** The items of a list, without the white space and comments around them. */
  static List<Tokens> split(Tokens list) {
    List<Tokens> items = new ArrayList<>();
    int first = list.next(-1);
    for (int at = first; first < list.size(); at = list.next(at)) {
      if (at == list.size() || list.is(at, ",")) {
        items.add(list.slice(first, Math.max(first, list.previous(at) + 1)));
        first = list.next(at);
      } else {
        at = endOfGroup(list, at);
      }
    }
    return items;
  }

  /** The arguments of the call whose name is at {@code name}. */
  static List<Tokens> arguments(Tokens sql, int name) {
    int open = sql.next(name);
    return split(sql.slice(open + 1, Math.max(open + 1, sql.closing(open))));
  }

  /** The last token of the type that starts at {@code first}. */
  static int endOfType(Tokens sql, int first) {
    int last = endOfGroup(sql, first);
    if (sql.is(first, "interval")) {
      last = sql.next(last);
      last = sql.is(sql.next(last), "to") ? sql.next(sql.next(last)) : last;
    } else if (sql.is(sql.next(last), "(")) {
      last = sql.closing(sql.next(last));
    }
    return Math.min(last, sql.size() - 1);
  }

  /**
   * The first token of the operand that ends at {@code last}: what a {@code :} or {@code ::} after
   * it applies to.
   */
  static int startOf(Tokens sql, int last) {
    int first = last;
    if (sql.is(last, "]")) {
      first = matching(sql, last, "]", "[", -1);
      return endsAt(sql, sql.previous(first))
          ? startOf(sql, sql.previous(first))
          : withBase(sql, first);
    } else if (sql.is(last, ")") || sql.is(last, ">")) {
      first =
          sql.is(last, ")") ? matching(sql, last, ")", "(", -1) : matching(sql, last, ">", "<", -1);
      int name = sql.previous(first);
      if (sql.is(name, "over") || (sql.is(name, "filter") && sql.is(sql.previous(name), ")"))) {
        return startOf(sql, sql.previous(name));
      } else if (sql.is(name, "group") && sql.is(sql.previous(name), "within")) {
        return startOf(sql, sql.previous(sql.previous(name)));
      }
      first = sql.isName(name) && endsAt(sql, name) ? name : first;
    } else if (wordAt(sql, last).equals("end")) {
      first = matching(sql, last, "end", "case", -1);
    } else if (sql.is(sql.previous(last), "over")) {
      return startOf(sql, sql.previous(sql.previous(last)));
    } else if (endsAt(sql, sql.previous(last))) {
      // Only a literal of several tokens gets here, such as DATE '2025-01-31', or IGNORE NULLS.
      return startOf(sql, sql.previous(last));
    }
    return withBase(sql, first);
  }

  /** Extends a field, a path or a type backwards over the operand that it belongs to. */
  private static int withBase(Tokens sql, int first) {
    int base = sql.previous(first);
    if (!sql.is(base, ".") && !sql.is(base, ":")) {
      return first;
    }
    int symbol = base;
    base = sql.previous(sql.is(base - 1, ":") ? base - 1 : base);
    return endsAt(sql, base) || sql.is(base, ">") ? startOf(sql, base) : symbol;
  }

  private static int matching(Tokens sql, int from, String same, String other, int step) {
    return matching(sql, from, same, other, step, from);
  }

  /** The token that balances the one at {@code from}, in the direction of {@code step}. */
  private static int matching(
      Tokens sql, int from, String same, String other, int step, int otherwise) {
    int depth = 0;
    for (int at = from; at >= 0 && at < sql.size(); at += step) {
      depth += sql.is(at, same) ? 1 : sql.is(at, other) ? -1 : 0;
      if (depth == 0) {
        return at;
      }
    }
    return otherwise;
  }

  /**
   * Whether two pieces of SQL are the same, apart from spacing, comments and the letter case of
   * names.
   */
  static boolean isSame(Tokens one, Tokens other) {
    return spelling(one).equals(spelling(other));
  }

  static List<String> spelling(Tokens sql) {
    return sql.code().stream().map(token -> token.isName() ? token.key() : token.text()).toList();
  }
}
