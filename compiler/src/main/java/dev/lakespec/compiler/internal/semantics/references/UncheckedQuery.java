package dev.lakespec.compiler.internal.semantics.references;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.syntax.DottedName;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Finds the tables of {@code UNCHECKED READS} in a query by scanning its tokens, since Spark's
 * parser may not understand the query.
 */
public final class UncheckedQuery {
  private static final Set<String> AFTER_A_TABLE =
      Set.of(
          "watermark",
          "tablesample",
          "qualify",
          "limit",
          "window",
          "pivot",
          "unpivot",
          "version",
          "timestamp");

  private UncheckedQuery() {}

  /**
   * Finds each occurrence of a listed table. A name without a layer counts only after FROM, JOIN or
   * STREAM, because elsewhere it could be the name of a column.
   */
  public static ParsedQuery scan(Tokens sql, List<DottedName> listed, String layer, Report report) {
    List<ParsedQuery.Reference> references = new ArrayList<>();
    Set<List<String>> wanted =
        listed.stream().map(name -> full(name.keys(), layer)).collect(toSet());
    Set<List<String>> found = new HashSet<>();
    for (int first = 0; first < sql.size(); first++) {
      int before = sql.previous(first);
      if (!sql.isName(first) || sql.is(before, ".")) {
        continue;
      }
      int last = sql.endOfDottedName(first);
      List<String> name =
          sql.slice(first, last + 1).code().stream().filter(Token::isName).map(Token::key).toList();
      boolean parenthesized = sql.is(before, "(") && sql.is(sql.previous(before), "stream");
      boolean stream = parenthesized || sql.is(before, "stream");
      if (wanted.contains(full(name, layer))
          && (name.size() > 1
              || ((stream || sql.is(before, "from") || sql.is(before, "join"))
                  && !isCte(name.get(0), sql)))) {
        found.add(full(name, layer));
        references.add(
            reference(sql, name, stream, first, last, parenthesized ? sql.next(last) : last));
      }
    }
    listed.stream()
        .filter(name -> !found.contains(full(name.keys(), layer)))
        .forEach(
            name ->
                report.add(
                    Code.UNKNOWN_TABLE.at(
                        name.span(),
                        "the query does not name `" + name + "`",
                        "write the name with its layer in the query, or remove it from UNCHECKED READS")));
    return new ParsedQuery(sql, any -> Optional.empty(), null, references, List.of());
  }

  private static ParsedQuery.Reference reference(
      Tokens sql, List<String> name, boolean stream, int first, int last, int nameEnd) {
    int end = nameEnd;
    SortedMap<String, String> options = new TreeMap<>();
    if (sql.is(sql.next(end), "with") && sql.is(sql.next(sql.next(end)), "(")) {
      int open = sql.next(sql.next(end));
      end = sql.closing(open);
      List<String> words =
          sql.slice(open, end).code().stream()
              .filter(token -> token.kind() != Token.Kind.SYMBOL)
              .map(
                  token ->
                      token.kind() == Token.Kind.STRING
                          ? Quote.stringValue(token.text())
                          : token.text())
              .toList();
      IntStream.range(0, words.size() / 2)
          .forEach(at -> options.put(words.get(2 * at), words.get(2 * at + 1)));
    }

    return new ParsedQuery.Reference(
        name, stream, first, last, aliasAfter(sql, end).orElse(null), end, options, false, false);
  }

  /**
   * Whether the query defines a CTE of this name, that is, contains {@code name [(columns)] AS (}.
   */
  private static boolean isCte(String name, Tokens sql) {
    return IntStream.range(0, sql.size())
        .filter(at -> sql.isName(at) && sql.get(at).key().equals(name))
        .map(at -> sql.next(sql.is(sql.next(at), "(") ? sql.closing(sql.next(at)) : at))
        .anyMatch(as -> sql.is(as, "as") && sql.is(sql.next(as), "("));
  }

  private static List<String> full(List<String> name, String layer) {
    return name.size() == 1 ? List.of(layer, name.get(0)) : name;
  }

  /** The alias that follows a table, as far as the tokens tell. */
  public static Optional<String> aliasAfter(Tokens sql, int end) {
    int next = sql.is(sql.next(end), "as") ? sql.next(sql.next(end)) : sql.next(end);
    boolean aliased =
        sql.is(next, "watermark")
            || (sql.isName(next)
                && !AFTER_A_TABLE.contains(sql.get(next).key())
                && Quote.name(sql.get(next).key()).equalsIgnoreCase(sql.get(next).text()));
    return aliased ? Optional.of(sql.get(next).key()) : Optional.empty();
  }
}
