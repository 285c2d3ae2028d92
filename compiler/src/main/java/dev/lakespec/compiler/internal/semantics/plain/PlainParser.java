package dev.lakespec.compiler.internal.semantics.plain;

import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Tokens;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses the plain subset: selects, joins, filters, groups, CTEs, windows and unions. */
public final class PlainParser {
  /** Spark's analyzer may need a pass for each select, and its passes are limited. */
  private static final int MOST_SELECTS = 30;

  private final TokenCursor in;
  private final ExpressionParser expressions;
  private final Set<String> ctes = new HashSet<>();
  private final List<PlainQuery.Table> tables = new ArrayList<>();
  private final List<PlainQuery.Star> stars = new ArrayList<>();
  private int selects;

  private PlainParser(Tokens sql) {
    this.in = new TokenCursor(sql);
    this.expressions = new ExpressionParser(in);
  }

  public static Optional<PlainQuery> query(Tokens sql) {
    return NotPlain.attempt(() -> new PlainParser(sql).query());
  }

  public static Optional<Expr> expression(Tokens sql) {
    return NotPlain.attempt(() -> new PlainParser(sql).wholeExpression());
  }

  /**
   * Whether the SQL is a plain expression, each of whose functions is in the type table or among
   * {@code others}.
   */
  public static boolean callsOnlyKnown(Tokens sql, Collection<String> others) {
    return NotPlain.attempt(
            () -> {
              PlainParser parser = new PlainParser(sql);
              var unused = parser.wholeExpression();
              return parser.expressions.called().stream()
                  .allMatch(name -> TypeTable.knows(name) || others.contains(name));
            })
        .orElse(false);
  }

  private Expr wholeExpression() {
    Expr expression = expressions.expression();
    NotPlain.unless(in.is(""));
    return expression;
  }

  private PlainQuery query() {
    List<PlainQuery.Cte> defined = in.accept("with") ? in.list(this::cte) : List.of();
    PlainQuery.Body body = body();
    NotPlain.unless(in.is(""));
    return new PlainQuery(defined, body, tables, stars);
  }

  private PlainQuery.Cte cte() {
    String name = in.name();
    in.expect("as");
    PlainQuery.Cte cte = new PlainQuery.Cte(name, nested());
    NotPlain.unless(ctes.add(Name.key(name)));
    return cte;
  }

  private PlainQuery.Body nested() {
    in.expect("(");
    PlainQuery.Body body = body();
    in.expect(")");
    return body;
  }

  private PlainQuery.Body body() {
    List<PlainQuery.Select> branches = new ArrayList<>(List.of(select(false)));
    while (in.accept("union")) {
      branches.add(select(!in.accept("all")));
    }
    List<Expr> order = expressions.order();
    boolean limited = in.accept("limit");
    if (limited) {
      var unused = in.integer();
    }
    return new PlainQuery.Body(branches, order, limited);
  }

  private PlainQuery.Select select(boolean afterUnion) {
    NotPlain.unless(++selects <= MOST_SELECTS);
    in.expect("select");
    boolean distinct = in.accept("distinct");
    List<PlainQuery.Item> items = in.list(this::item);
    in.expect("from");
    List<PlainQuery.Joined> from =
        new ArrayList<>(List.of(new PlainQuery.Joined(PlainQuery.Join.INNER, source(), null)));
    for (PlainQuery.Joined next = joined(); next != null; next = joined()) {
      from.add(next);
      NotPlain.unless(from.size() <= MOST_SELECTS);
    }
    Expr where = in.accept("where") ? expressions.expression() : null;
    List<Expr> groups = null;
    Expr having = null;
    if (in.accept("group")) {
      in.expect("by");
      groups = in.accept("all") ? List.of() : in.list(expressions::expression);
      having = in.accept("having") ? expressions.expression() : null;
    }
    for (PlainQuery.Item item : items) {
      if (item instanceof PlainQuery.All all) {
        stars.add(
            new PlainQuery.Star(
                all,
                from.stream()
                    .filter(each -> each.join() != PlainQuery.Join.FILTER)
                    .map(PlainQuery.Joined::source)
                    .toList()));
      }
    }
    return new PlainQuery.Select(afterUnion, distinct, items, from, where, groups, having);
  }

  private PlainQuery.Item item() {
    int first = in.index();
    if (in.accept("*")) {
      return new PlainQuery.All(null, first, first);
    }
    if (in.peekSecond().equals(".") && in.peekThird().equals("*")) {
      String table = in.name();
      in.expect(".");
      in.expect("*");
      return new PlainQuery.All(table, first, in.lastIndex());
    }
    Expr value = expressions.expression();
    String name = in.alias();
    if (name == null && value instanceof Expr.Reference column) {
      name = column.column();
    }
    return new PlainQuery.Named(value, NotPlain.unlessPresent(name), first, in.lastIndex());
  }

  private PlainQuery.@Nullable Joined joined() {
    if (in.accept(",")) {
      return new PlainQuery.Joined(PlainQuery.Join.INNER, source(), null);
    }
    if (in.accept("cross")) {
      in.expect("join");
      return new PlainQuery.Joined(PlainQuery.Join.INNER, source(), null);
    }
    PlainQuery.Join join;
    if (in.accept("left")) {
      join = in.accept("semi") || in.accept("anti") ? PlainQuery.Join.FILTER : PlainQuery.Join.LEFT;
    } else if (in.accept("right") || in.accept("full")) {
      join = PlainQuery.Join.OUTER;
    } else if (in.accept("inner") || in.is("join")) {
      join = PlainQuery.Join.INNER;
    } else {
      return null;
    }
    var unused =
        (join == PlainQuery.Join.LEFT || join == PlainQuery.Join.OUTER) && in.accept("outer");
    in.expect("join");
    PlainQuery.Source source = source();
    in.expect("on");
    return new PlainQuery.Joined(join, source, expressions.expression());
  }

  private PlainQuery.Source source() {
    if (in.is("(")) {
      return new PlainQuery.Subquery(nested(), in.sourceAlias());
    }
    boolean stream = !in.peekSecond().equals(".") && in.accept("stream");
    boolean parenthesized = stream && in.accept("(");
    // Some keywords, such as VALUES, begin another kind of source.
    NotPlain.unless(
        in.peekSecond().equals(".")
            || !TypeTable.isKeyword(in.peek())
            || (!stream && ctes.contains(in.peek()) && !in.is("values")));
    int first = in.index();
    List<String> name = new ArrayList<>();
    do {
      name.add(in.name());
    } while (in.accept("."));
    int last = in.lastIndex();
    NotPlain.unless(!parenthesized || in.accept(")"));
    if (name.size() == 1 && ctes.contains(Name.key(name.get(0)))) {
      NotPlain.unless(!stream);
      return new PlainQuery.CteRead(name.get(0), in.sourceAlias());
    }
    PlainQuery.Table table =
        new PlainQuery.Table(
            List.copyOf(name), stream, first, last, in.lastIndex(), in.sourceAlias());
    tables.add(table);
    return table;
  }
}
