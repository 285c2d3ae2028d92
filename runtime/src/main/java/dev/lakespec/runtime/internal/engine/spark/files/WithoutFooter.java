package dev.lakespec.runtime.internal.engine.spark.files;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;

/**
 * A text without its last lines. Empty lines at its very end are not counted among them. The footer
 * is cut off before the text is parsed, so it need not be CSV.
 */
final class WithoutFooter extends Reader {
  private final BufferedReader text;
  private final int footerLines;
  private final Predicate<String> isEmpty;

  /** The lines, with their endings, that were read and not passed on yet. */
  private final Deque<String> held = new ArrayDeque<>();

  /** The number of held lines, up to and including the last line that is not empty. */
  private int counted;

  private String current = "";
  private int position;

  WithoutFooter(BufferedReader text, int footerLines, Predicate<String> isEmpty) {
    this.text = text;
    this.footerLines = footerLines;
    this.isEmpty = isEmpty;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    if (position == current.length()) {
      while (counted <= footerLines) {
        String line = nextLine();
        if (line.isEmpty()) {
          return -1;
        }
        held.add(line);
        counted = isEmpty.test(line) ? counted : held.size();
      }
      current = held.remove();
      counted--;
      position = 0;
    }
    int count = Math.min(length, current.length() - position);
    current.getChars(position, position + count, buffer, offset);
    position += count;
    return count;
  }

  /**
   * Returns the next line with its line ending, which is kept because it may be inside a quoted
   * value. Returns empty text at the end of the input.
   */
  private String nextLine() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int unit = text.read(); unit >= 0; unit = text.read()) {
      line.append((char) unit);
      if (unit == '\n' || (unit == '\r' && peek() != '\n')) {
        break;
      }
    }
    return line.toString();
  }

  private int peek() throws IOException {
    text.mark(1);
    int unit = text.read();
    text.reset();
    return unit;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
