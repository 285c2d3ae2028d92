package dev.lakespec.compiler.internal.semantics.dialect;

import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A {@code SELECT} that has a {@code QUALIFY}, cut into its clauses. */
final class SelectBlock {
  /** The clauses of a SELECT. Those from {@code ORDER} on apply after {@code QUALIFY}. */
  enum Part {
    SELECT,
    FROM,
    WHERE,
    GROUP,
    HAVING,
    WINDOW,
    QUALIFY,
    ORDER,
    SORT,
    CLUSTER,
    DISTRIBUTE,
    LIMIT,
    OFFSET;

    boolean hasBy() {
      return this == GROUP
          || this == ORDER
          || this == SORT
          || this == CLUSTER
          || this == DISTRIBUTE;
    }

    boolean followsQualify() {
      return compareTo(QUALIFY) > 0;
    }
  }

  /**
   * A clause runs from its keyword at {@code start} to its last token. {@code body} is the first
   * token after its keywords.
   */
  record Clause(Part part, int start, int body, int last) {}

  private static final Set<String> SET_OPERATORS = Set.of("union", "intersect", "except", "minus");

  /** Words that can follow an alias. If one follows {@code qualify}, then that is an alias too. */
  private static final Set<String> AFTER_AN_ALIAS =
      Set.of(
          "as",
          "from",
          "where",
          "group",
          "having",
          "window",
          "qualify",
          "order",
          "sort",
          "cluster",
          "distribute",
          "limit",
          "offset",
          "join",
          "inner",
          "left",
          "right",
          "full",
          "cross",
          "semi",
          "anti",
          "natural",
          "lateral",
          "on",
          "using",
          "pivot",
          "unpivot",
          "union",
          "intersect",
          "except",
          "minus");

  final Tokens sql;
  final List<Clause> clauses = new ArrayList<>();

  private SelectBlock(Tokens sql, int select, int qualify) {
    this.sql = sql;
    // The ORDER BY and LIMIT after a set operation belong to the whole operation.
    int before = sql.previous(select);
    boolean endsSetOperation =
        sql.is(before, "all")
            || sql.is(before, "distinct")
            || SET_OPERATORS.contains(Operands.wordAt(sql, before));
    Part part = Part.SELECT;
    int start = select;
    int at = sql.next(select);
    for (;
        at < sql.size() && !(at > qualify && endsQuery(sql, at));
        at = sql.next(Operands.endOfGroup(sql, at))) {
      Part next = at == qualify ? Part.QUALIFY : partAt(sql, at, at > qualify);
      if (next != null && next.followsQualify() && endsSetOperation) {
        break;
      } else if (next != null) {
        add(part, start, sql.previous(at));
        part = next;
        start = at;
      }
    }
    add(part, start, sql.previous(at));
  }

  private void add(Part part, int start, int last) {
    int body = sql.next(part.hasBy() ? sql.next(start) : start);
    boolean quantified = part == Part.SELECT && (sql.is(body, "distinct") || sql.is(body, "all"));
    clauses.add(new Clause(part, start, quantified ? sql.next(body) : body, last));
  }

  /**
   * The blocks in the order of their {@code QUALIFY}. The word is not reserved, so it starts a
   * clause only where it cannot be a name, and only in a block that has a window function.
   */
  static List<SelectBlock> allIn(Tokens sql) {
    List<SelectBlock> blocks = new ArrayList<>();
    for (int at = 0; at < sql.size(); at++) {
      if (sql.is(at, "qualify") && isKeyword(sql, at)) {
        int select = ownerOf(sql, at, word -> word.equals("select"));
        if (sql.is(select, "select")) {
          SelectBlock block = new SelectBlock(sql, select, at);
          if (block.has(Part.QUALIFY)
              && (block.usesWindow(Part.SELECT) || block.usesWindow(Part.QUALIFY))) {
            blocks.add(block);
          }
        }
      }
    }
    return blocks;
  }

  private boolean usesWindow(Part part) {
    return body(part).all().stream().anyMatch(token -> token.is("over"));
  }

  private static boolean isKeyword(Tokens sql, int at) {
    int before = sql.previous(at);
    int after = sql.next(at);
    if (after == sql.size()
        || !(Operands.endsAt(sql, before)
            || (sql.is(before, "all") && sql.is(sql.previous(before), "by")))) {
      return false;
    }
    if (sql.is(after, "(")) {
      // `t qualify (a, b)` gives a table an alias and names its columns.
      int next = sql.next(sql.closing(after));
      return !sql.is(
              ownerOf(sql, at, Set.of("from", "join", "on", "where", "by", "having")::contains),
              "from")
          || sql.slice(after + 1, Math.max(after + 1, sql.closing(after))).code().stream()
              .anyMatch(token -> !token.isName() && !token.is(","))
          || !(next == sql.size()
              || sql.is(next, ",")
              || sql.is(next, ")")
              || AFTER_AN_ALIAS.contains(Operands.wordAt(sql, next)));
    }
    int generator = sql.is(before, ")") ? sql.previous(Operands.startOf(sql, before)) : -1;
    boolean isCall =
        (sql.is(after, "left") || sql.is(after, "right")) && sql.is(sql.next(after), "(");
    return !sql.is(after, ",")
        && !sql.is(after, ")")
        && !sql.is(generator, "view")
        && (isCall || !AFTER_AN_ALIAS.contains(Operands.wordAt(sql, after)));
  }

  /**
   * The nearest word before {@code at} that is {@code wanted} and lies in the same parentheses, or
   * else the token that opens those, or -1.
   */
  private static int ownerOf(Tokens sql, int at, Predicate<String> wanted) {
    int depth = 0;
    int back = sql.previous(at);
    for (; back >= 0; back = sql.previous(back)) {
      depth += sql.is(back, ")") ? 1 : sql.is(back, "(") ? -1 : 0;
      boolean comparesTo = sql.is(back, "from") && sql.is(sql.previous(back), "distinct");
      if (depth < 0 || (depth == 0 && !comparesTo && wanted.test(Operands.wordAt(sql, back)))) {
        break;
      }
    }
    return back;
  }

  /**
   * Whether the tokens from {@code first} to {@code last} are a whole item of a select list or of
   * {@code struct(...)}.
   */
  static boolean isItem(Tokens sql, int first, int last) {
    int before = sql.previous(first);
    int after = sql.next(last);
    int owner = ownerOf(sql, first, Set.of("select", "from", "by")::contains);
    return (sql.is(owner, "select")
            || (sql.is(owner, "(") && sql.is(sql.previous(owner), "struct")))
        && (before == owner
            || sql.is(before, ",")
            || (sql.previous(before) == owner
                && (sql.is(before, "distinct") || sql.is(before, "all"))))
        && (after == sql.size()
            || sql.is(after, ",")
            || sql.is(after, "from")
            || endsQuery(sql, after));
  }

  private static boolean endsQuery(Tokens sql, int at) {
    return sql.is(at, ")")
        || (sql.is(at, "|") && sql.is(at + 1, ">"))
        || (SET_OPERATORS.contains(Operands.wordAt(sql, at))
            && Operands.endsAt(sql, sql.previous(at)));
  }

  private static @Nullable Part partAt(Tokens sql, int at, boolean afterQualify) {
    int before = sql.previous(at);
    boolean follows =
        Operands.endsAt(sql, before)
            || sql.is(before, "*")
            || sql.is(before, ">")
            || sql.is(before, "all");
    for (Part part : Part.values()) {
      if (follows && part != Part.SELECT && part != Part.QUALIFY && sql.is(at, part.name())) {
        boolean fits =
            part == Part.WINDOW
                ? sql.is(sql.next(sql.next(at)), "as")
                : part.followsQualify() == afterQualify
                    && (part.hasBy()
                        ? sql.is(sql.next(at), "by")
                        : !afterQualify || !sql.get(before).text().matches("[*>]"));
        return fits ? part : null;
      }
    }
    return null;
  }

  Optional<Clause> find(Part part) {
    return clauses.stream().filter(clause -> clause.part() == part).findFirst();
  }

  boolean has(Part part) {
    return find(part).isPresent();
  }

  Clause get(Part part) {
    return find(part).orElseThrow();
  }

  /** A clause without its keywords; no tokens if the block lacks it. */
  Tokens body(Part part) {
    return find(part)
        .map(clause -> sql.slice(Math.min(clause.body(), clause.last() + 1), clause.last() + 1))
        .orElse(new Tokens(List.of()));
  }

  Token keyword() {
    return sql.get(get(Part.QUALIFY).start());
  }

  boolean isDistinct() {
    return sql.is(sql.previous(get(Part.SELECT).body()), "distinct");
  }

  /**
   * The whole text without this block's {@code QUALIFY}, and with {@code condition} in its {@code
   * WHERE}. Spark can parse that, although it means something else.
   */
  Tokens withWhere(Tokens condition) {
    Clause qualify = get(Part.QUALIFY);
    Tokens rest = new Pieces(keyword()).replacing(sql, qualify.start(), qualify.last() + 1);
    boolean filtered = has(Part.WHERE);
    int at =
        filtered
            ? get(Part.WHERE).body()
            : clauses.stream()
                .filter(clause -> clause.part().compareTo(Part.WHERE) > 0)
                .findFirst()
                .orElseThrow()
                .start();
    return new Pieces(keyword())
        .add(filtered ? "(" : "WHERE (")
        .add(condition)
        .add(filtered ? ") AND " : ") ")
        .replacing(rest, at, at);
  }
}
