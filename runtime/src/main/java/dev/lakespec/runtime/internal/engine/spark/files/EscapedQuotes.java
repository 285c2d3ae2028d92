package dev.lakespec.runtime.internal.engine.spark.files;

import java.io.IOException;
import java.io.Reader;

/**
 * Turns the {@code \"} of a quoted value, as Spark and MySQL write it, into the {@code ""} of RFC
 * 4180.
 */
final class EscapedQuotes extends Reader {
  private static final int NONE = -2;

  private final Reader text;
  private final char quote;
  private final char escape;
  private final char separatorEnd;
  private boolean quoted;
  private boolean mayOpen = true;
  private int queued = NONE;

  EscapedQuotes(Reader text, char quote, char escape, String separator) {
    this.text = text;
    this.quote = quote;
    this.escape = escape;
    this.separatorEnd = separator.charAt(separator.length() - 1);
  }

  @Override
  public int read() throws IOException {
    if (queued != NONE) {
      int unit = queued;
      queued = NONE;
      return unit;
    }
    int unit = text.read();
    if (quoted && unit == escape) {
      int following = text.read();
      queued = following == escape ? NONE : following;
      return following == quote ? quote : escape;
    }
    if (unit == quote && (quoted || mayOpen)) {
      quoted = !quoted;
      mayOpen = true;
    } else {
      mayOpen = unit == separatorEnd || unit == '\n' || unit == '\r' || (mayOpen && unit == ' ');
    }
    return unit;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    for (int count = 0; count < length; count++) {
      int unit = read();
      if (unit < 0) {
        return count == 0 ? -1 : count;
      }
      buffer[offset + count] = (char) unit;
    }
    return length;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
