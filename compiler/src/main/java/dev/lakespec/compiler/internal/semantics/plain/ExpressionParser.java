package dev.lakespec.compiler.internal.semantics.plain;

import dev.lakespec.compiler.internal.sql.Volatility;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.text.Lists;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Parses an expression of the plain subset, with the precedence of Spark's grammar. */
final class ExpressionParser {
  private static final int LONGEST_JUNCTION = 200;

  private final TokenCursor in;

  /** The names of the functions that have been called so far. */
  private final Set<String> called = new HashSet<>();

  ExpressionParser(TokenCursor in) {
    this.in = in;
  }

  Set<String> called() {
    return called;
  }

  Expr expression() {
    return in.returnTo(in.descend(), junction("or"));
  }

  private Expr junction(String word) {
    Expr first = word.equals("or") ? junction("and") : negation();
    if (!in.is(word)) {
      return first;
    }
    List<Expr> parts = new ArrayList<>(List.of(first));
    while (in.accept(word)) {
      parts.add(word.equals("or") ? junction("and") : negation());
    }
    NotPlain.unless(parts.size() <= LONGEST_JUNCTION);
    return new Expr.Junction(word, parts);
  }

  private Expr negation() {
    return in.accept("not") ? in.returnTo(in.descend(), call("not", negation())) : predicate();
  }

  private Expr predicate() {
    Expr value = sum();
    if (in.is("=") || in.is("<") || in.is(">") || in.is("!")) {
      return comparison(value);
    }
    if (in.accept("is")) {
      boolean negated = in.accept("not");
      if (in.accept("null")) {
        return call(negated ? "is not null" : "is null", value);
      }
      in.expect("distinct");
      in.expect("from");
      return negatedIf(!negated, call("<=>", value, sum()));
    }
    boolean negated = in.accept("not");
    if (in.accept("between")) {
      Expr low = sum();
      in.expect("and");
      return negatedIf(negated, call("between and", value, low, sum()));
    }
    if (in.accept("in")) {
      in.expect("(");
      List<Expr> items = in.list(this::expression);
      in.expect(")");
      return negatedIf(negated, new Expr.Call("in list", Lists.concat(List.of(value), items)));
    }
    if (in.is("like") || in.is("ilike") || in.is("rlike")) {
      String form = in.take() + " pattern";
      return negatedIf(negated, call(form, value, sum()));
    }
    NotPlain.unless(!negated);
    return value;
  }

  private Expr comparison(Expr left) {
    String operator = in.take();
    while (in.touches("=") || in.touches(">")) {
      operator = operator.concat(in.take());
    }
    return switch (operator) {
      case "=", "<", ">", "<=", ">=", "<=>" -> call(operator, left, sum());
      case "<>", "!=" -> call("not", call("=", left, sum()));
      default -> throw new NotPlain();
    };
  }

  private Expr sum() {
    int level = in.descend();
    Expr value = product();
    while (in.is("+") || in.is("-") || in.is("|")) {
      String operator = in.take();
      if (operator.equals("|")) {
        NotPlain.unless(in.touches("|"));
        operator = operator.concat(in.take());
      }
      var unused = in.descend();
      value = call(operator, value, product());
    }
    return in.returnTo(level, value);
  }

  /** The caller comes back from the levels that this descends. */
  private Expr product() {
    Expr value = signed();
    while (in.is("*") || in.is("/") || in.is("%")) {
      var unused = in.descend();
      value = call(in.take(), value, signed());
    }
    return value;
  }

  private Expr signed() {
    boolean negative = in.accept("-");
    Expr value = in.is(Token.Kind.NUMBER) ? number(negative ? "-" : "") : primary();
    boolean negated =
        negative && !(value instanceof Expr.Constant constant && constant.text().startsWith("-"));
    if (in.accept(":")) {
      NotPlain.unless(in.touches(":") && !negative);
      in.expect(":");
      value = castOf("cast", value);
    }
    return negated ? call("-", value) : value;
  }

  private Expr number(String sign) {
    String whole = sign + in.integer();
    if (!in.touches(".")) {
      return new Expr.Constant(Operand.INT_LITERAL, whole);
    }
    in.expect(".");
    NotPlain.unless(in.touchesLast() && in.is(Token.Kind.NUMBER) && in.peek().length() < 20);
    return new Expr.Constant(Operand.DECIMAL_LITERAL, whole + "." + in.take());
  }

  private Expr primary() {
    if (in.is(Token.Kind.STRING)) {
      NotPlain.unless(!Volatility.isRelativeTime(Quote.stringValue(in.peek())));
      return new Expr.Constant(Operand.STRING_LITERAL, in.take());
    }
    if (in.accept("(")) {
      Expr inner = expression();
      in.expect(")");
      return inner;
    }
    if (in.is("null") || in.is("true") || in.is("false")) {
      return new Expr.Constant(in.is("null") ? Operand.NULL : Operand.BOOLEAN_LITERAL, in.take());
    }
    if (in.accept("case")) {
      return conditional();
    }
    if (in.is("date") && in.peekSecond().startsWith("'")) {
      in.expect("date");
      return date();
    }
    if (in.is(Token.Kind.WORD) && in.peekSecond().equals("(")) {
      return in.is("cast") || in.is("try_cast") ? cast() : function();
    }
    String first = in.name();
    return in.accept(".") ? new Expr.Reference(first, in.name()) : new Expr.Reference(null, first);
  }

  private Expr date() {
    String text = Quote.stringValue(in.peek());
    try {
      NotPlain.unless(text.length() == 10 && LocalDate.parse(text).getYear() > 0);
    } catch (DateTimeParseException unusual) {
      throw new NotPlain();
    }
    return new Expr.Constant(Operand.DATE_LITERAL, in.take());
  }

  private Expr conditional() {
    Expr subject = in.is("when") ? null : expression();
    List<Expr> conditions = new ArrayList<>();
    List<Expr> values = new ArrayList<>();
    do {
      in.expect("when");
      conditions.add(subject == null ? expression() : call("=", subject, expression()));
      in.expect("then");
      values.add(expression());
    } while (in.is("when"));
    if (in.accept("else")) {
      values.add(expression());
    }
    in.expect("end");
    return new Expr.Case(conditions, values);
  }

  private Expr cast() {
    String word = in.take();
    in.expect("(");
    Expr value = expression();
    in.expect("as");
    Expr cast = castOf(word, value);
    in.expect(")");
    return cast;
  }

  private Expr castOf(String word, Expr value) {
    String type = in.take();
    Expr.Call cast = call(word + " " + type, value);
    if (!type.equals("decimal")) {
      NotPlain.unless(TypeTable.knows(cast.form()));
      return cast;
    }
    in.expect("(");
    int precision = in.integer();
    in.expect(",");
    int scale = in.integer();
    in.expect(")");
    return new Expr.DecimalCast(cast, NotPlain.unlessPresent(PlainTypes.decimal(precision, scale)));
  }

  private Expr function() {
    String name = in.take();
    NotPlain.unless(
        !TypeTable.isKeyword(name) || TypeTable.knows(name) || TypeTable.knows(name + " over"));
    called.add(name);
    in.expect("(");
    Expr.Call call;
    if (name.equals("count") && in.accept("*")) {
      call = call(name, new Expr.Constant(Operand.INT_LITERAL, "1"));
    } else if (in.is(")")) {
      call = call(name);
    } else {
      String form = in.accept("distinct") ? name + " distinct" : name;
      call = new Expr.Call(form, in.list(this::expression));
    }
    in.expect(")");
    return in.accept("over") ? window(call) : call;
  }

  private Expr window(Expr.Call call) {
    in.expect("(");
    List<Expr> partitions = List.of();
    if (in.accept("partition")) {
      in.expect("by");
      partitions = in.list(this::expression);
    }
    List<Expr> order = order();
    boolean framed = !order.isEmpty() && in.accept("rows");
    if (framed) {
      in.expect("between");
      NotPlain.unless(in.accept("unbounded") || in.integer() > 0);
      in.expect("preceding");
      in.expect("and");
      NotPlain.unless(
          in.accept("current")
              ? in.accept("row")
              : in.accept("unbounded") && in.accept("following"));
    }
    in.expect(")");
    return new Expr.Window(call, partitions, order, framed);
  }

  /** The items of an {@code ORDER BY}, if one follows. */
  List<Expr> order() {
    if (!in.accept("order")) {
      return List.of();
    }
    in.expect("by");
    return in.list(
        () -> {
          Expr key = expression();
          var unused = in.accept("asc") || in.accept("desc");
          NotPlain.unless(!in.accept("nulls") || in.accept("first") || in.accept("last"));
          return key;
        });
  }

  private static Expr negatedIf(boolean negated, Expr condition) {
    return negated ? call("not", condition) : condition;
  }

  private static Expr.Call call(String form, Expr... arguments) {
    return new Expr.Call(form, List.of(arguments));
  }
}
