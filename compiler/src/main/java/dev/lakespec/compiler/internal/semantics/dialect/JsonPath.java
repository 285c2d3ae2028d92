package dev.lakespec.compiler.internal.semantics.dialect;

import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A path into JSON, such as {@code :address.lines[0]}, from its colon to the token {@code last}.
 */
record JsonPath(int colon, int last, List<Step> steps) {
  /** One step of a path. {@code text} is a name or an index. */
  record Step(Kind kind, String text) {}

  enum Kind {
    /** A plain or backquoted name, which matches a key in any letter case. */
    NAME,
    /** A name in brackets, which matches only that spelling. */
    EXACT_NAME,
    INDEX,
    /** {@code [*]}: every element of an array. */
    EVERY
  }

  /**
   * The paths in the order of the text. The colons of {@code ::} and of {@code STRUCT<a: INT>}
   * start none.
   */
  static List<JsonPath> allIn(Tokens sql) {
    List<JsonPath> paths = new ArrayList<>();
    for (int at = 0; at < sql.size(); at++) {
      if (sql.is(at, "struct")) {
        at = Operands.endOfGroup(sql, at);
      } else if (sql.is(at, ":")
          && !sql.is(at + 1, ":")
          && Operands.endsAt(sql, sql.previous(at))) {
        JsonPath path = startingAt(sql, at);
        if (!path.steps().isEmpty()) {
          paths.add(path);
        }
      }
    }
    return paths;
  }

  private static JsonPath startingAt(Tokens sql, int colon) {
    List<Step> steps = new ArrayList<>();
    int last = colon;
    while (true) {
      int next = sql.next(last);
      int inner = sql.next(next);
      if (last == colon ? sql.isName(next) : sql.is(next, ".") && sql.isName(inner)) {
        last = last == colon ? next : inner;
        steps.add(new Step(Kind.NAME, Quote.nameValue(sql.get(last).text())));
      } else if (sql.is(next, "[") && sql.is(sql.next(inner), "]")) {
        Token token = sql.get(inner);
        steps.add(
            switch (token.kind()) {
              case NUMBER -> new Step(Kind.INDEX, token.text());
              case STRING -> new Step(Kind.EXACT_NAME, Quote.stringValue(token.text()));
              case SYMBOL -> new Step(token.is("*") ? Kind.EVERY : Kind.EXACT_NAME, token.text());
              default -> new Step(Kind.EXACT_NAME, Quote.nameValue(token.text()));
            });
        last = sql.next(inner);
      } else {
        return new JsonPath(colon, last, List.copyOf(steps));
      }
    }
  }

  /**
   * {@code sql} with an {@code AS} after this path, if the path gives a column or field its name.
   * That name is the last one in the path, and it survives casts.
   */
  Tokens named(Tokens sql) {
    int first = Operands.startOf(sql, sql.previous(colon));
    int end = last;
    while (true) {
      int after = sql.next(end);
      int call = sql.previous(sql.previous(first));
      if (sql.is(after, ":") && sql.is(after + 1, ":")) {
        end = Operands.endOfType(sql, sql.next(after + 1));
      } else if (sql.is(after, "as")
          && sql.is(sql.previous(first), "(")
          && (sql.is(call, "cast") || sql.is(call, "try_cast"))) {
        end = sql.closing(sql.previous(first));
        first = call;
      } else {
        break;
      }
    }
    List<Step> names =
        steps.stream()
            .filter(step -> step.kind() == Kind.NAME || step.kind() == Kind.EXACT_NAME)
            .toList();
    return names.isEmpty() || !SelectBlock.isItem(sql, first, end)
        ? sql
        : new Pieces(sql.get(last))
            .add(" AS " + Quote.name(Lists.last(names).text()))
            .replacing(sql, end + 1, end + 1);
  }

  /** Whether {@code ::} or a {@code CAST} directly around the path makes its value a decimal. */
  boolean isCastToDecimal(Tokens sql) {
    int after = sql.next(last);
    int type =
        sql.is(after, "as")
            ? sql.next(after)
            : sql.is(after, ":") && sql.is(after + 1, ":") ? sql.next(after + 1) : -1;
    return Stream.of("decimal", "dec", "numeric").anyMatch(name -> sql.is(type, name));
  }
}
