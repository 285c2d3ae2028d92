package dev.lakespec.compiler.internal.front.parse;

import dev.lakespec.compiler.diagnostic.Limits;
import dev.lakespec.grammar.LakeLexer;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/**
 * Checks files against the size limits of the language before any tree is built. The scan looks at
 * one token at a time, so it takes constant memory.
 */
public final class LimitScan {
  private static final Set<String> SEPARATORS =
      Set.of(",", "and", "or", "when", "then", "else", "select", "from");

  private final Deque<Level> open = new ArrayDeque<>();
  private Level level = new Level("");
  private String previous = ";";
  private boolean inHead;
  private int entities;
  private int prefixes;

  /** What has been counted inside one pair of brackets. */
  private static final class Level {
    final String closer;
    boolean listsColumns;
    int columns;
    int operators;

    Level(String closer) {
      this.closer = closer;
    }
  }

  private LimitScan() {}

  /** Throws {@link Limits.Exceeded} at the first token past a limit. */
  public static void check(List<SourceFile> files) {
    LimitScan scan = new LimitScan();
    // Every entity except the last of a file ends with `;`, so counting the semicolons gives an
    // upper bound for the number of entities.
    boolean fewEntities =
        files.stream()
                .mapToLong(
                    file -> 1 + org.apache.commons.lang3.StringUtils.countMatches(file.text(), ';'))
                .sum()
            <= Limits.ENTITIES;
    for (SourceFile file : files) {
      if (fewEntities && isClearlyWithinLimits(file.text())) {
        continue;
      }
      scan.previous = ";";
      Scanner scanner = Scanner.of(file);
      for (Lexeme next = scanner.next(); next != null; next = scanner.next()) {
        if (next.isCode()) {
          String text = next.getType() == LakeLexer.STRING ? "''" : Name.key(next.getText());
          scan.countEntities(text, next.span());
          scan.countColumns(text, next.span());
          scan.countOperators(text, next.span());
          scan.nest(text, next.span());
          scan.previous = text;
        }
      }
    }
  }

  /**
   * A quick test that saves lexing most files. Returns true if the text has too few brackets,
   * operators and commas to exceed a limit, even counting those in strings and comments.
   */
  private static boolean isClearlyWithinLimits(String text) {
    int counted = 0;
    int commas = 0;
    for (int at = 0; at < text.length(); at++) {
      switch (text.charAt(at)) {
        case '(', '[', '<', '+', '-', '~', '!', '*', '/', '%', '|', '&', '^' -> counted++;
        case 'c', 'C' -> counted += text.regionMatches(true, at, "case", 0, 4) ? 1 : 0;
        case 'n', 'N' -> counted += text.regionMatches(true, at, "not", 0, 3) ? 1 : 0;
        case ',' -> commas++;
        default -> {}
      }
    }
    return counted <= Limits.NESTING && commas < Limits.COLUMNS;
  }

  private void countEntities(String token, Span span) {
    if (previous.equals(";")) {
      open.clear();
      level = new Level("");
      inHead = token.equals("entity") || token.equals("view") || token.equals("external");
      if (inHead && ++entities > Limits.ENTITIES) {
        throw Limits.entities(span);
      }
    }
  }

  private void countColumns(String token, Span span) {
    boolean startsItem = previous.equals(",") || previous.equals("(") || previous.equals("select");
    if (level.listsColumns
        && startsItem
        && !token.equals("constraint")
        && !token.equals(")")
        && ++level.columns > Limits.COLUMNS) {
      throw Limits.columns(span);
    }
    if (token.equals("select") || token.equals("from")) {
      level.listsColumns = token.equals("select");
      level.columns = 0;
    }
  }

  private void countOperators(String token, Span span) {
    boolean prefix = token.equals("not") || (token.length() == 1 && "+-~!".contains(token));
    prefixes = prefix ? prefixes + 1 : 0;
    if (prefixes > Limits.NESTING) {
      throw Limits.nesting(span);
    }
    if (SEPARATORS.contains(token)) {
      level.operators = 0;
    } else if (token.length() == 1
        && "+-*/%|&^[".contains(token)
        && ++level.operators > 2 * Limits.CHAIN) {
      // Allow twice the limit here, since `||` is two tokens. The exact limit is checked later, on
      // the parsed tree.
      throw Limits.chain(span);
    }
  }

  private void nest(String token, Span span) {
    String closer =
        switch (token) {
          case "(" -> ")";
          case "[" -> "]";
          case "case" -> "end";
          case "<" ->
              previous.equals("array") || previous.equals("map") || previous.equals("struct")
                  ? ">"
                  : "";
          default -> "";
        };
    if (!closer.isEmpty()) {
      open.push(level);
      level = new Level(closer);
      level.listsColumns = inHead && token.equals("(");
      if (open.size() > Limits.NESTING) {
        throw Limits.nesting(span);
      }
    } else if (token.equals(")")) {
      while (!open.isEmpty() && !level.closer.equals(")")) {
        level = open.pop();
      }
      level = open.isEmpty() ? level : open.pop();
    } else if (token.equals(level.closer) || (token.equals(",") && level.closer.equals("end"))) {
      // A CASE expression never has a comma at its own level. If a comma closes this level, the
      // word `case` was the name of a column.
      level = open.pop();
    }
    inHead &= !token.equals("(") && !token.equals("as");
  }
}
