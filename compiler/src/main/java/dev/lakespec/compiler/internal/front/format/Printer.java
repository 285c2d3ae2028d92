package dev.lakespec.compiler.internal.front.format;

import dev.lakespec.compiler.internal.front.parse.Lexeme;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Display;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Writes a file's tokens again with other gaps. A comment that followed something on its line still
 * does, and any other gets a line of its own, so each stays with what it is about.
 */
final class Printer {
  private static final Pattern EMPTY_LINE = Pattern.compile("\n[^\\S\n]*\n");

  private final SourceFile file;
  private final NavigableMap<Integer, Span> comments;
  private final StringBuilder text = new StringBuilder();

  /** How far the source has been printed. */
  private int position;

  /** After a line comment, nothing more fits on the line. */
  private boolean lineIsClosed;

  /**
   * What stands before a token.
   *
   * @param spaces on the same line, or -1 for a new line
   * @param indent of a new line, also one that a comment forces
   */
  record Gap(int spaces, int indent, Blank blank) {
    static Gap line(int indent, Blank blank) {
      return new Gap(-1, indent, blank);
    }

    static Gap of(int spaces, int indent) {
      return new Gap(spaces, indent, Blank.NEVER);
    }
  }

  /** Whether an empty line comes before a new one. */
  enum Blank {
    NEVER,
    AS_WRITTEN,
    ALWAYS
  }

  Printer(SourceFile file, List<Lexeme> tokens) {
    this(file, new TreeMap<>(), 0);
    tokens.stream()
        .filter(Lexeme::isComment)
        .forEach(comment -> comments.put(comment.span().start(), comment.span()));
  }

  private Printer(SourceFile file, NavigableMap<Integer, Span> comments, int position) {
    this.file = file;
    this.comments = comments;
    this.position = position;
  }

  /** An empty printer that stands at a token, to see how something would come out. */
  Printer trial(Span first) {
    return new Printer(file, comments, first.start());
  }

  boolean hasCommentsIn(Span span) {
    return !comments.subMap(span.start(), span.end()).isEmpty();
  }

  boolean hasSeveralLines() {
    return text.indexOf("\n") >= 0;
  }

  /** The cells that the last line takes. */
  int column() {
    return Display.width(text.substring(text.lastIndexOf("\n") + 1));
  }

  /** Prints the comments before a piece of the source, and then {@code printed} in its place. */
  void token(Span source, String printed, Gap gap) {
    token(source, printed, gap, gap.indent());
  }

  /** Comments before a closing parenthesis are indented as the items are. */
  void token(Span source, String printed, Gap gap, int commentIndent) {
    Blank blank = gap.blank();
    boolean ownLine = false;
    for (Span comment : comments.subMap(position, source.start()).values()) {
      if (!text.isEmpty() && !ownLine && !lineIsClosed && !between(comment).contains("\n")) {
        text.append(' ');
      } else {
        newLine(commentIndent, blank, comment);
        blank = blank == Blank.ALWAYS ? Blank.AS_WRITTEN : blank;
        ownLine = true;
      }
      text.append(comment.text());
      position = comment.end();
      lineIsClosed = comment.text().startsWith("--");
    }
    if (gap.spaces() < 0 || lineIsClosed || ownLine) {
      newLine(gap.indent(), blank, source);
    } else {
      text.append(" ".repeat(gap.spaces()));
    }
    text.append(printed);
    position = source.end();
    lineIsClosed = false;
  }

  /** Punctuation that goes directly after the last token, before any comment. */
  void attach(String symbol) {
    text.append(symbol);
  }

  /** For SQL that ends in a line comment. */
  void closeLine() {
    lineIsClosed = true;
  }

  private String between(Span next) {
    return file.text().substring(position, next.start());
  }

  private void newLine(int indent, Blank blank, Span next) {
    if (!text.isEmpty()) {
      boolean written = EMPTY_LINE.matcher(between(next)).find();
      text.append(blank == Blank.ALWAYS || (blank == Blank.AS_WRITTEN && written) ? "\n\n" : "\n")
          .append(" ".repeat(indent));
    }
  }

  /** The whole text, with the comments at the end of the file. */
  String finish() {
    token(
        new Span(file, file.text().length(), file.text().length()),
        "",
        Gap.line(0, Blank.AS_WRITTEN));
    while (text.toString().endsWith("\n\n") && !text.toString().endsWith("\\\n\n")) {
      text.setLength(text.length() - 1);
    }
    return text.toString();
  }
}
