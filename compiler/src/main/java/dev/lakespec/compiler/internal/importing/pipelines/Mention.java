package dev.lakespec.compiler.internal.importing.pipelines;

import dev.lakespec.compiler.internal.importing.scripts.TableName;
import dev.lakespec.compiler.internal.semantics.dialect.FileCall;
import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One place where a query names a table or reads files. It is found from the tokens alone, since
 * Spark cannot parse a query with parameters.
 *
 * @param first the first token of the name
 * @param last its last token or, for a function, the {@code )} of the call
 */
record Mention(int first, int last, List<String> name, boolean isCall) {
  private static final Set<String> ENDS_FROM =
      Set.of(
          "where",
          "group",
          "having",
          "qualify",
          "order",
          "limit",
          "select",
          "union",
          "except",
          "intersect",
          "window",
          "lateral",
          "cluster",
          "distribute",
          "sort",
          "values");

  /** The mentions in order, without those of the query's own CTEs. */
  static List<Mention> allIn(Tokens sql) {
    Set<String> ctes = new HashSet<>();
    List<Mention> found = new ArrayList<>();
    scan(sql, 0, sql.size(), true, ctes, found);
    return found.stream()
        .filter(
            each ->
                each.isCall || each.name.size() > 1 || !ctes.contains(Name.key(each.name.get(0))))
        .toList();
  }

  /**
   * {@code isQuery} is false inside a call, where {@code FROM} names no table, as in {@code
   * extract}.
   */
  private static void scan(
      Tokens sql, int start, int end, boolean isQuery, Set<String> ctes, List<Mention> found) {
    boolean inFrom = false;
    boolean expectsTable = false;
    for (int at = sql.next(start - 1); at < end; at = sql.next(at)) {
      String word =
          sql.is(sql.previous(at), ".") || sql.get(at).kind() != Token.Kind.WORD
              ? ""
              : sql.get(at).key();
      int next = sql.next(at);
      if (sql.is(at, "(")) {
        boolean holdsQuery =
            Stream.of("select", "with", "from").anyMatch(first -> sql.is(next, first));
        if (!expectsTable || holdsQuery) {
          scan(sql, at + 1, sql.closing(at), holdsQuery, ctes, found);
          at = sql.closing(at);
          expectsTable = false;
        }
      } else if (expectsTable && (sql.isName(at) || sql.is(at, "$")) && !ENDS_FROM.contains(word)) {
        if (!word.equals("stream") || sql.is(next, ".")) {
          Mention mention = at(sql, at);
          found.add(mention);
          at = mention.last;
          expectsTable = false;
        }
      } else {
        int body = sql.is(next, "(") ? sql.next(sql.closing(next)) : next;
        if (sql.isName(at) && sql.is(body, "as") && sql.is(sql.next(body), "(")) {
          ctes.add(sql.get(at).key());
        }
        boolean startsFrom =
            isQuery && word.equals("from") && !sql.is(sql.previous(at), "distinct");
        inFrom = startsFrom || (inFrom && !ENDS_FROM.contains(word));
        expectsTable =
            startsFrom || (isQuery && word.equals("join")) || (inFrom && sql.is(at, ","));
      }
    }
  }

  /** A name may hold parameters, as in {@code ${catalog}.raw_${env}.orders}. */
  private static Mention at(Tokens sql, int first) {
    List<String> parts = new ArrayList<>();
    StringBuilder part = new StringBuilder();
    int at = first;
    for (boolean inBraces = false; at < sql.size(); at++) {
      Token token = sql.get(at);
      inBraces = token.is("{") || (inBraces && !token.is("}"));
      if (!inBraces && token.is(".")) {
        parts.add(part.toString());
        part.setLength(0);
      } else if (inBraces || token.isName() || token.is("$") || token.is("}")) {
        part.append(Quote.nameValue(token.text()));
      } else {
        break;
      }
    }
    parts.add(part.toString());
    int next = sql.next(at - 1);
    return new Mention(
        first, sql.is(next, "(") ? sql.closing(next) : at - 1, parts, sql.is(next, "("));
  }

  TableName table() {
    int count = name.size();
    return new TableName(
        null,
        count == 1 ? TableName.NO_SCHEMA : Name.key(name.get(count - 2)),
        Name.key(Lists.last(name)));
  }

  /**
   * Whether it is {@code read_files}, {@code cloud_files}, or a path after a format, as in {@code
   * json.`/data`}.
   */
  boolean readsFiles() {
    return isCall
        ? name.size() == 1 && FileCall.FUNCTIONS.contains(Name.key(name.get(0)))
        : name.size() == 2
            && FileOptions.FORMATS.contains(Name.key(name.get(0)))
            && name.get(1).contains("/");
  }
}
