package dev.lakespec.compiler.internal.front.parse;

import dev.lakespec.grammar.LakeLexer;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Lists;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Assigns each comment of a statement to the query, column or constraint that it describes, or else
 * to the statement itself. No comment is assigned twice.
 */
final class Notes {
  private final List<Lexeme> tokens;
  private final NavigableMap<Integer, Span> comments = new TreeMap<>();

  Notes(List<Lexeme> tokens) {
    this.tokens = tokens;
    boolean started = false;
    for (Lexeme token : tokens) {
      started |= token.isCode();
      if (token.isComment()) {
        comments.put(token.span().start(), token.span());
      } else if (!started && token.getText().chars().filter(unit -> unit == '\n').count() > 1) {
        // Comments that an empty line separates from the statement describe the file, so drop them.
        comments.clear();
      }
    }
  }

  /** The query after {@code as}, with the comments before and after it. */
  Span query(Span as) {
    int end = as.end();
    for (Lexeme token : tokens) {
      if (token.getType() == LakeLexer.SEMICOLON) {
        break;
      }
      end = token.span().end();
    }
    comments.subMap(as.end(), end).clear();
    return new Span(as.file(), as.end(), end);
  }

  /**
   * Takes the comments of one item in a list: all unassigned comments from offset {@code from} to
   * the end of the item's last line, or to the next item if that starts earlier.
   */
  List<String> ofItem(int from, Span item, int nextItem) {
    if (comments.isEmpty()) {
      return List.of();
    }
    int lineEnd = item.file().lineEnd(item.end());
    return take(comments.subMap(from, Math.min(lineEnd, nextItem)));
  }

  /** The statement from its first word to its {@code ;}. */
  Span code() {
    List<Lexeme> code = tokens.stream().filter(Lexeme::isCode).toList();
    return code.get(0).span().through(Lists.last(code).span());
  }

  /** The statement with the comments that are not assigned yet. */
  Span withComments() {
    Span code = code();
    return comments.isEmpty()
        ? code
        : new Span(
            code.file(),
            Math.min(code.start(), comments.firstKey()),
            Math.max(code.end(), comments.lastEntry().getValue().end()));
  }

  List<String> rest() {
    return take(comments);
  }

  private static List<String> take(Map<Integer, Span> taken) {
    List<String> lines =
        taken.values().stream()
            .flatMap(comment -> lines(comment.text()))
            .filter(line -> !line.startsWith("lakespec:"))
            .toList();
    taken.clear();
    return lines;
  }

  private static Stream<String> lines(String comment) {
    if (comment.startsWith("--")) {
      return Stream.of(comment.replaceFirst("^-- ?", "").stripTrailing());
    }
    return comment
        .substring(2, comment.length() - 2)
        .lines()
        .map(line -> line.replaceFirst("^\\s*\\*?", "").strip())
        .filter(line -> !line.isEmpty());
  }
}
