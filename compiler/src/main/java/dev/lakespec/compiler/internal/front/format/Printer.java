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
 * Prints a file's tokens with new whitespace between them. A comment that followed code on the same
 * line stays on that line, and any other comment gets a line of its own. Each comment therefore
 * stays next to the code that it describes.
 */
final class Printer {
  private static final Pattern EMPTY_LINE = Pattern.compile("\n[^\\S\n]*\n");

  private final SourceFile file;
  private final NavigableMap<Integer, Span> comments;
  private final StringBuilder text = new StringBuilder();

  /** The offset in the source file up to which everything has been printed. */
  private int position;

  /** Whether the current line ends in a line comment, so that nothing can be appended to it. */
  private boolean lineIsClosed;

  /**
   * The whitespace before a token.
   *
   * @param spaces how many spaces precede the token on the same line, or -1 to start a new line
   * @param indent the indentation if the token starts a new line, which a comment may also force
   */
  record Gap(int spaces, int indent, Blank blank) {
    static Gap line(int indent, Blank blank) {
      return new Gap(-1, indent, blank);
    }

    static Gap of(int spaces, int indent) {
      return new Gap(spaces, indent, Blank.NEVER);
    }
  }

  /** Whether an empty line is printed before a token that starts a new line. */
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

  /** A scratch printer that starts at the given token, for measuring how something would print. */
  Printer trial(Span first) {
    return new Printer(file, comments, first.start());
  }

  boolean hasCommentsIn(Span span) {
    return !comments.subMap(span.start(), span.end()).isEmpty();
  }

  /** Whether the author broke the line between what was printed last and this token. */
  boolean startsLine(Span token) {
    return between(token).contains("\n");
  }

  boolean hasSeveralLines() {
    return text.indexOf("\n") >= 0;
  }

  /** The display width of the last line. */
  int column() {
    return Display.width(text.substring(text.lastIndexOf("\n") + 1));
  }

  /** Prints the comments before a piece of the source, and then {@code printed} in its place. */
  void token(Span source, String printed, Gap gap) {
    token(source, printed, gap, gap.indent());
  }

  /**
   * Prints a token, and gives the comments before it their own indentation. A comment before a
   * closing parenthesis is thus indented like the items of the list.
   */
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

  /** Appends punctuation directly after the last token, before any comment. */
  void attach(String symbol) {
    text.append(symbol);
  }

  /** Forces the next token onto a new line. Call this after SQL that ends in a line comment. */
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
