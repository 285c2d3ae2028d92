package dev.lakespec.compiler.internal.front.expand;

import dev.lakespec.program.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A macro call. It covers the tokens from {@code first} to {@code last}, both included. */
record Call(String name, int first, int last, List<Tokens> arguments) {
  /** The call that starts at token {@code first}, if that token starts a call of a macro. */
  static Optional<Call> at(Tokens sql, int first, Set<String> macros) {
    int open = sql.isName(first) ? sql.next(first) : -1;
    if (!sql.is(open, "(") || !macros.contains(sql.get(first).key())) {
      return Optional.empty();
    }
    int before = sql.previous(first);
    int close = sql.closing(open);
    // `name(a, b)` is not a call where it is a table alias or a CTE with a list of columns.
    boolean namesColumns =
        sql.is(before, "as")
            || sql.is(before, ")")
            || (sql.is(sql.next(close), "as")
                && sql.is(sql.next(sql.next(close)), "(")
                && Stream.of("select", "values", "with", "from")
                    .anyMatch(word -> sql.is(sql.next(sql.next(sql.next(close))), word)));
    if (sql.is(before, ".") || namesColumns) {
      return Optional.empty();
    }
    List<Tokens> arguments = new ArrayList<>();
    int start = open + 1;
    for (int at = start; at <= close; at++) {
      if (sql.is(at, "(")) {
        at = sql.closing(at);
      } else if (sql.is(at, ",") || (at == close && sql.next(start - 1) < close)) {
        arguments.add(sql.slice(start, at).trimmed());
        start = at + 1;
      }
    }
    return Optional.of(new Call(sql.get(first).key(), first, close, arguments));
  }

  /** Every macro call in the SQL, including calls in the arguments of other calls. */
  static List<Call> allIn(Tokens sql, Set<String> macros) {
    return macros.isEmpty()
        ? List.of()
        : IntStream.range(0, sql.size())
            .mapToObj(at -> at(sql, at, macros))
            .flatMap(Optional::stream)
            .toList();
  }
}
